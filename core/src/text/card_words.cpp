#include "card_words.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <stdexcept>
#include <string>

#include "pinochle/text.hpp"
#include "plain_text.hpp"

namespace pinochle {
namespace {

// The spellings of each rank and then of each suit, longest first.
constexpr std::array<std::array<std::string_view, 4>, kRanks + kSuits> kSpellings = {{
    {"nine", "9", "n"},
    {"jack", "j"},
    {"queen", "q"},
    {"king", "k"},
    {"ten", "10", "t", "x"},
    {"ace", "a"},
    {"clubs", "club", "♣", "c"},
    {"diamonds", "diamond", "♦", "d"},
    {"hearts", "heart", "♥", "h"},
    {"spades", "spade", "♠", "s"},
}};
constexpr std::array<std::string_view, 8> kInsideCard = {" ", "\t", "-", "_", ":", "of", "void", "none"};
constexpr std::string_view kBetweenCards = ",;/|+.&\n[](){}'\"";
// One card past a whole deck is sure to be a third copy, so reading can stop there.
constexpr std::size_t kMostSigns = 2 * static_cast<std::size_t>(kDeckSize + 1);

// A rank or a suit.
struct Sign {
  enum Gap : std::uint8_t { kNone, kSpace, kComma };

  int value;
  bool is_suit;
  Gap gap;  // before it
  std::size_t at;
};

class CardReader {
 public:
  explicit CardReader(std::string_view text) : typed_(plain_text(text)), lower_(lowered(typed_)) {
    while (signs_.size() < kMostSigns && read_sign()) {
    }
  }

  std::optional<std::vector<Card>> cards() {
    if (stuck_) return {};
    if (auto pairs = one_by_one()) return pairs;
    return by_suits();
  }

  std::optional<Suit> suit() const {
    if (stuck_ || signs_.size() != 1 || !signs_[0].is_suit) return {};
    return static_cast<Suit>(signs_[0].value);
  }

  // The word at which reading stopped.
  std::string_view culprit() const {
    constexpr std::string_view kEnds = " \t\n,;";
    const std::size_t start = at_ == 0 ? 0 : typed_.find_last_of(kEnds, at_ - 1) + 1;
    return std::string_view(typed_).substr(start, typed_.find_first_of(kEnds, at_ + 1) - start);
  }

 private:
  bool take(std::string_view word) {
    const bool found = !word.empty() && std::string_view(lower_).substr(at_).starts_with(word);
    if (found) at_ += word.size();
    return found;
  }

  bool take_any(std::span<const std::string_view> words) {
    return std::ranges::any_of(words, [&](std::string_view word) { return take(word); });
  }

  Sign::Gap skip_gap() {
    Sign::Gap gap = Sign::kNone;
    while (at_ < lower_.size()) {
      if (take_any(kInsideCard)) {
        gap = std::max(gap, Sign::kSpace);
      } else if (kBetweenCards.find(lower_[at_]) != std::string_view::npos) {
        gap = Sign::kComma;
        ++at_;
      } else if (lower_.compare(at_, 3, "and") == 0 && (lower_[at_ + 3] < 'a' || lower_[at_ + 3] > 'z')) {
        at_ += 3;
        gap = Sign::kComma;
      } else {
        break;
      }
    }
    return gap;
  }

  // As the king does in "♠ king".
  bool ends_a_card() const { return signs_.size() % 2 == 0 && signs_[signs_.size() - 2].is_suit; }

  bool read_sign() {
    const Sign::Gap gap = skip_gap();
    const std::size_t start = at_;
    if (start == lower_.size()) return false;
    for (int value = 0; value < kRanks + kSuits; ++value) {
      if (!take_any(kSpellings[value])) continue;
      // "kings" is not the king of spades.
      const bool plural = value >= kRanks && at_ == start + 1 && gap == Sign::kNone && !signs_.empty() &&
                          !signs_.back().is_suit && start - signs_.back().at > 2 && !ends_a_card();
      if (plural) break;
      signs_.push_back({value % kRanks, value >= kRanks, gap, start});
      return true;
    }
    at_ = start;
    stuck_ = true;
    return false;
  }

  static Card card_of_signs(const Sign& one, const Sign& other) {
    return {static_cast<Rank>((one.is_suit ? other : one).value),
            static_cast<Suit>((one.is_suit ? one : other).value)};
  }

  // Only then may a suit be void.
  bool heads_all_suits() const {
    std::vector<int> suits;
    for (const Sign& sign : signs_) {
      if (sign.is_suit) suits.push_back(sign.value);
    }
    std::ranges::sort(suits);
    return suits == std::vector{0, 1, 2, 3} && signs_[0].is_suit;
  }

  std::optional<std::vector<Card>> one_by_one() const {
    if (signs_.size() % 2 != 0) return {};
    std::vector<Card> cards;
    for (std::size_t i = 0; i < signs_.size(); i += 2) {
      const Sign& second = signs_[i + 1];
      if (signs_[i].is_suit == second.is_suit || second.gap == Sign::kComma) return {};
      if (second.is_suit && second.gap != Sign::kNone && heads_all_suits()) return {};
      cards.push_back(card_of_signs(signs_[i], second));
    }
    return cards;
  }

  bool is_rank(std::size_t i) const { return i < signs_.size() && !signs_[i].is_suit; }
  bool is_joined(std::size_t i) const { return i < signs_.size() && signs_[i].gap == Sign::kNone; }

  // Whether a word such as "QS" or "KQ♠" starts here.
  bool has_own_suit(std::size_t i) const {
    if (is_joined(i)) return false;
    for (++i; is_rank(i) && is_joined(i);) ++i;
    return is_joined(i) && !(is_rank(i + 1) && is_joined(i + 1));
  }

  // "♥AKQ9 ♠AQJ", or "A K Q 9 of hearts".
  std::optional<std::vector<Card>> by_suits() {
    std::vector<Card> cards;
    for (std::size_t start = 0; start < signs_.size();) {
      const bool headed = signs_[start].is_suit;
      const std::size_t first = start + (headed ? 1 : 0);
      std::size_t end = first;
      while (is_rank(end) && !(headed && has_own_suit(end))) ++end;
      const bool sound = !headed        ? end < signs_.size() && signs_[end].gap != Sign::kComma
                         : end == first ? heads_all_suits()
                                        : signs_[first].gap != Sign::kComma;
      at_ = signs_[start].at;
      if (!sound) return {};
      for (std::size_t i = first; i < end; ++i) {
        if (lower_[signs_[i].at] == 'x') return {};  // in a suit's holding it means any small card
        cards.push_back(card_of_signs(signs_[i], signs_[headed ? start : end]));
      }
      start = headed ? end : end + 1;
    }
    return cards;
  }

  std::string typed_;
  std::string lower_;
  std::vector<Sign> signs_;
  std::size_t at_ = 0;
  bool stuck_ = false;
};

}  // namespace

std::vector<Card> cards_named(std::string_view text) {
  CardReader reader(text);
  if (auto cards = reader.cards()) return *std::move(cards);
  throw std::invalid_argument(
      in_quotes(reader.culprit()) +
      " is not a card: give a rank (9 J Q K T A) and a suit (C D H S), as in QS or 10h");
}

std::optional<std::vector<Card>> cards_if_any(std::string_view text) { return CardReader(text).cards(); }
std::optional<Suit> suit_named(std::string_view text) { return CardReader(text).suit(); }

}  // namespace pinochle
