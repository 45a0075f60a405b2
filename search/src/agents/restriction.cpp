#include "agents/restriction.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <vector>

#include "pinochle/text.hpp"

namespace pinochle {
namespace {

struct Habit {
  std::string_view name;
  Actions (*actions)(const Position&);
};

constexpr Actions kAllMarriages = Actions{0xF} << id_of(Action::kMarriageClubs);
constexpr unsigned kEveryStockTrick = (1U << kStockTricks) - 1;

template <Action... kBarred>
Actions declaring(const Position& /*position*/) {
  return (bit_of(kBarred) | ...);
}

template <Rank kRank>
Actions leading(const Position& position) {
  return position.table.phase == Phase::kLead ? faces_of(kRank) : 0;
}

Actions taking(const Position& position) {
  const Table& table = position.table;
  return table.phase == Phase::kReply ? beaters(table.led, table.trumps()) : 0;
}

constexpr std::array<Habit, Restriction::kHabits> kHabitList = {{
    {"exchange", declaring<Action::kExchange>},
    {"dix", declaring<Action::kDix>},
    {"run", declaring<Action::kRun>},
    {"trump-marriage", [](const Position& at) { return bit_of(marriage_in(at.table.trump)); }},
    {"side-marriage",
     [](const Position& at) { return kAllMarriages & ~bit_of(marriage_in(at.table.trump)); }},
    {"aces", declaring<Action::kAces, Action::kDoubleAces>},
    {"kings", declaring<Action::kKings, Action::kDoubleKings>},
    {"queens", declaring<Action::kQueens, Action::kDoubleQueens>},
    {"jacks", declaring<Action::kJacks, Action::kDoubleJacks>},
    {"pinochle", declaring<Action::kPinochle, Action::kDoublePinochle>},
    {"lead-trump",
     [](const Position& at) { return Actions{at.table.phase == Phase::kLead ? at.table.trumps() : 0}; }},
    {"lead-ace", leading<Rank::kAce>},
    {"lead-ten", leading<Rank::kTen>},
    {"lead-king", leading<Rank::kKing>},
    {"lead-queen", leading<Rank::kQueen>},
    {"lead-jack", leading<Rank::kJack>},
    {"lead-nine", leading<Rank::kNine>},
    {"take", taking},
    {"duck",
     [](const Position& at) { return at.table.phase == Phase::kReply ? kAllFaces & ~taking(at) : 0; }},
    {"ruff", [](const Position& at) { return taking(at) & ~Actions{kSuitMates[at.table.led.id()]}; }},
    {"play-dix", [](const Position& at) { return Actions{dix_of(at.table.trump).bit()}; }},
    {"play-melded", [](const Position& at) { return Actions{at.own.melded().first()}; }},
}};

// Reads "7" or "1-8".
std::optional<unsigned> tricks_in(std::string_view text) {
  const auto trick = [](std::string_view digits) {
    int number = 0;
    const char* end = digits.data() + digits.size();
    return std::from_chars(digits.data(), end, number).ptr == end ? number : 0;
  };
  const std::size_t dash = text.find('-');
  const int first = trick(text.substr(0, dash));
  const int last = dash == std::string_view::npos ? first : trick(text.substr(dash + 1));
  if (first < 1 || last < first || last > kStockTricks) return {};
  return (1U << last) - (1U << (first - 1));
}

}  // namespace

Options::Option Restriction::option() {
  std::vector<std::string> names(kHabits);
  std::ranges::transform(kHabitList, names.begin(), &Habit::name);
  return {"never", "habits joined by +, each with any tricks as in ruff@1-8, from: " + joined(names, ", "),
          "what it does not do in tricks 1 to 12, unless it has no other action",
          [this] { return Options::Value(text()); }, [this](std::string_view typed) { return parse(typed); }};
}

bool Restriction::parse(std::string_view text) {
  Restriction read;
  std::string lower = lowered(text);
  std::ranges::replace(lower, '_', '-');
  for (const std::string_view item : split(lower, "+/ ")) {
    const std::size_t at = item.find('@');
    const auto* const habit = std::ranges::find(kHabitList, item.substr(0, at), &Habit::name);
    const std::optional<unsigned> tricks =
        at == std::string_view::npos ? kEveryStockTrick : tricks_in(item.substr(at + 1));
    if (habit == kHabitList.end() || !tricks) return false;
    read.tricks_[habit - kHabitList.begin()] |= static_cast<std::uint16_t>(*tricks);
    read.any_ = true;
  }
  *this = read;
  return true;
}

std::string Restriction::text() const {
  std::vector<std::string> items;
  for (int habit = 0; habit < kHabits; ++habit) {
    for (unsigned tricks = tricks_[habit]; tricks != 0;) {
      const int first = std::countr_zero(tricks);
      const int end = first + std::countr_one(tricks >> first);
      std::string& item = items.emplace_back(kHabitList[habit].name);
      if (tricks != kEveryStockTrick) item.append("@").append(std::to_string(first + 1));
      if (tricks != kEveryStockTrick && end > first + 1) item.append("-").append(std::to_string(end));
      tricks &= ~0U << end;
    }
  }
  return joined(items, "+");
}

Actions Restriction::allowed(const Position& position, Actions legal) const {
  if (!any_) return legal;
  Actions left = legal;
  for (int habit = 0; habit < kHabits; ++habit) {
    if ((tricks_[habit] >> position.table.trick & 1) != 0) left &= ~kHabitList[habit].actions(position);
  }
  return left != 0 ? left : legal;
}

}  // namespace pinochle
