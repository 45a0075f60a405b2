#include "solver/layouts.hpp"

#include <algorithm>
#include <cassert>

#include "pinochle/trick.hpp"

namespace pinochle::solver {
namespace {

// The two copies of a rank can lie in six ways, so a holding is a number of six digits in base 6.
constexpr int kHoldings = 6 * 6 * 6 * 6 * 6 * 6;
constexpr LayoutId kUnknown = 0xFFFF;

constexpr auto kInBaseSix = [] {
  std::array<int, 1 << kRanks> digits{};
  for (int ranks = 1; ranks < 1 << kRanks; ++ranks) digits[ranks] = 6 * digits[ranks / 2] + ranks % 2;
  return digits;
}();

int index_of(Holding holding) {
  assert((holding.mine.second() & holding.theirs.first()) == 0);
  assert((holding.mine.first() & holding.theirs.second()) == 0);
  return kInBaseSix[holding.mine.first()] + kInBaseSix[holding.mine.second()] +
         3 * kInBaseSix[holding.theirs.first()] + 2 * kInBaseSix[holding.theirs.second()];
}

Holding turned(Holding holding) { return {holding.theirs, holding.mine}; }

Cards without(Cards cards, int rank) {
  cards.remove(Card(rank));
  return cards;
}

bool has(Faces faces, int rank) { return (faces >> rank & 1) != 0; }

// Whether none of their cards could ever tell these two of mine apart.
bool touching(Holding holding, int rank, int other_rank) {
  const auto [low, high] = std::minmax(rank, other_rank);
  return (holding.theirs.any() & ((2U << high) - (1U << low))) == 0;
}

}  // namespace

Layouts::Layouts(const Rules& rules)
    : card_points_(rules.card_points), must_head_(rules.must_head), by_holding_(kHoldings, kUnknown) {}

LayoutId Layouts::find(Holding holding) {
  LayoutId& id = by_holding_[index_of(holding)];
  if (id == kUnknown) {
    const auto known = by_signature_.find(signature(holding));
    id = known != by_signature_.end() ? known->second : add(holding);
  }
  return id;
}

// From the lowest card up, five bits each: the first rank with its points, and who holds it.
std::uint64_t Layouts::signature(Holding holding) const {
  std::uint64_t word = 0;
  for (const int rank : BitsOf(holding.mine.any() | holding.theirs.any())) {
    const auto worth = std::find(card_points_.begin(), card_points_.end(), card_points_[rank]);
    const unsigned owners =
        (has(holding.mine.any(), rank) ? 1 : 0) | (has(holding.theirs.any(), rank) ? 2 : 0);
    const unsigned symbol = static_cast<unsigned>(worth - card_points_.begin()) << 2 | owners;
    word = word << 5 | symbol;
    if (has(holding.mine.both() | holding.theirs.both(), rank)) word = word << 5 | symbol;
  }
  return word;
}

// Adds the layout from both sides.
LayoutId Layouts::add(Holding holding) {
  const bool symmetric = holding.mine == holding.theirs;
  Layout mine = build(holding);
  Layout theirs = symmetric ? mine : build(turned(holding));
  theirs.turned = static_cast<LayoutId>(size());
  mine.turned = static_cast<LayoutId>(symmetric ? size() : size() + 1);
  layouts_.push_back(mine);
  if (!symmetric) layouts_.push_back(theirs);
  by_signature_[signature(holding)] = theirs.turned;
  by_signature_[signature(turned(holding))] = mine.turned;
  return theirs.turned;
}

Layout Layouts::build(Holding holding) {
  const Steps headed = tricks(holding, MustHead::kAlways);
  return {.tricks = must_head_ == MustHead::kAlways ? headed : tricks(holding, must_head_),
          .trump_tricks = headed,
          .wins = lone_cards(holding, false),
          .losses = lone_cards(holding, true),
          .mine = static_cast<std::uint8_t>(holding.mine.size()),
          .theirs = static_cast<std::uint8_t>(holding.theirs.size())};
}

Steps Layouts::tricks(Holding holding, MustHead must_head) {
  if (holding.theirs.empty()) return {};
  const auto replies = [&](int led) {
    return playoff_replies(holding.theirs.any(), Card(led), 0, must_head);
  };
  Faces winners = 0;
  Faces losers = 0;
  for (const int led : BitsOf(holding.mine.any())) {
    if ((replies(led) & beaters(Card(led), 0)) == 0) winners |= 1U << led;
    if ((replies(led) & ~beaters(Card(led), 0)) == 0) losers |= 1U << led;
  }
  std::array<Step, kRanks * kRanks> steps;
  std::size_t size = 0;
  for (const int led : BitsOf(worth_playing(holding, holding.mine.any(), winners, losers))) {
    const Faces higher = beaters(Card(led), 0);
    const Holding answering = {holding.theirs, without(holding.mine, led)};
    for (const int reply : BitsOf(worth_playing(answering, replies(led) & higher, higher, 0) |
                                  worth_playing(answering, replies(led) & ~higher, 0, ~higher))) {
      const Holding rest = {answering.theirs, without(holding.theirs, reply)};
      const bool lost = has(higher, reply);
      steps[size++] = {find(lost ? turned(rest) : rest), static_cast<std::int16_t>(score(led) + score(reply)),
                       lost, false};
    }
    steps[size - 1].last_reply = true;
  }
  return keep({steps.data(), size});
}

Steps Layouts::lone_cards(Holding holding, bool lost) {
  std::array<Step, kRanks> steps;
  std::size_t size = 0;
  const Faces held = holding.mine.any();
  for (const int rank : BitsOf(worth_playing(holding, held, lost ? 0 : held, lost ? held : 0))) {
    const Holding rest = {without(holding.mine, rank), holding.theirs};
    steps[size++] = {find(lost ? turned(rest) : rest), static_cast<std::int16_t>(score(rank)), lost};
  }
  return keep({steps.data(), size});
}

// Touching cards differ only in points, and a point kept is at best a point won later. So of touching
// winners the dearest is enough, and of touching losers the cheapest.
Faces Layouts::worth_playing(Holding holding, Faces legal, Faces winners, Faces losers) const {
  Faces worth = legal;
  for (const int rank : BitsOf(legal)) {
    for (const int rival : BitsOf(worth & ~(1U << rank))) {
      const int extra = score(rival) - score(rank);
      const bool no_worse = extra == 0 || has(extra > 0 ? winners : losers, rank);
      if (no_worse && touching(holding, rank, rival)) worth &= ~(1U << rank);
    }
  }
  return worth;
}

Steps Layouts::keep(std::span<const Step> steps) {
  Steps kept;
  kept.first = steps_.size();
  kept.size = steps.size();
  steps_.insert(steps_.end(), steps.begin(), steps.end());
  return kept;
}

}  // namespace pinochle::solver
