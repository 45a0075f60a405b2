#include "solver/search.hpp"

#include <algorithm>

#include "common/word.hpp"

namespace pinochle::solver {
namespace {

constexpr int kTableBits = 16;
constexpr int kInfinity = 30'000;
// The order of the leads, fitted to the fewest positions on playoffs that no benchmark uses. A lead is proved
// only by answering every open reply, so one with fewer of them is tried sooner. So is one from a side suit
// that is longer than the opponent's, while they can follow.
constexpr int kCostOfReply = 15;
constexpr int kCostOfLosingTheLead = 8;
constexpr int kCostOfTrump = 8;
constexpr int kCostOfVoid = 15;
constexpr int kWorthOfLength = 5;

int promise_of(const Layout& layout, int suit) {
  const int longer = layout.mine - layout.theirs;
  return (suit == 0 ? longer - kCostOfTrump : kWorthOfLength * longer) -
         (layout.theirs == 0 ? kCostOfVoid : 0);
}

LayoutId layout_in(Position position, int suit) { return static_cast<LayoutId>(position >> 16 * suit); }

Position with(Position position, int suit, LayoutId id) {
  return (position & ~(Position{0xFFFF} << 16 * suit)) | Position{id} << 16 * suit;
}

// Floors in a vector register.
using Sums [[gnu::vector_size(sizeof(Floors))]] = std::int16_t;

Sums sums_of(const Floors& floors) { return std::bit_cast<Sums>(floors); }
int total_of(Sums sums) { return sums[2 * kSweep + 1]; }

const Floors* floors_in(const FloorTable& floors, int suit) {
  return suit == 0 ? &floors.trump(0) : &floors.side(0);
}

Sums sum_of(const FloorTable& floors, Position position) {
  Sums sums{};
  for (int suit = 0; suit < kSuits; ++suit)
    sums += sums_of(floors_in(floors, suit)[layout_in(position, suit)]);
  return sums;
}

// Folds the register down to each player's best floor.
std::uint32_t sure_of(Sums sums) {
  using Pairs [[gnu::vector_size(sizeof(Floors))]] = std::uint32_t;
  Sums best = sums | Sums{0, 0, 0, 0, 0, 0, 0, INT16_MIN};
  best = simd::larger(best, (Sums)__builtin_shufflevector((Pairs)best, (Pairs)best, 2, 3, 0, 1));
  best = simd::larger(best, (Sums)__builtin_shufflevector((Pairs)best, (Pairs)best, 1, 0, 3, 2));
  return ((Pairs)best)[0];
}

struct Hash {
  explicit Hash(Position position)
      : slot(position * kOdd >> (64 - kTableBits)),
        tag(static_cast<std::uint8_t>(position * kOdd >> (56 - kTableBits))) {}

  static constexpr std::uint64_t kOdd = 0x9E3779B97F4A7C15;
  std::size_t slot;
  std::uint8_t tag;
};

int leaders(std::uint32_t sure) { return static_cast<int>(sure & 0xFFFF); }
int others(std::uint32_t sure) { return static_cast<int>(sure >> 16); }

// No hint keeps g++ from branching on a condition.
template <class Number>
Number either(bool first, Number a, Number b) {
  return b ^ ((a ^ b) & -static_cast<Number>(first));
}

// `min_element`, without a branch on the keys.
template <class Item, class Key>
Item* least(Item* first, Item* end, Key key) {
  constexpr int kPlaces = 16;
  int best = key(*first) * kPlaces;
  for (int place = 1; first + place != end; ++place)
    best = std::min(best, key(first[place]) * kPlaces + place);
  return first + (best & (kPlaces - 1));
}

}  // namespace

// These have no defaults, so that a list costs nothing until it is filled.
struct Search::Trick {
  Position next;
  Sure sure;  // there
  std::int16_t score;
  bool lost;

  // Here, if this trick is played.
  Sure sure_here() const { return std::rotl(sure + score, lost ? 16 : 0); }
};

struct Search::Lead {
  int promise;
  int lower;     // over the replies that are not listed, as they are sure to yield enough
  Trick* first;  // the others
  Trick* end;
};

// Takes a position's tricks, lead by lead, and keeps the leads that may or may not be enough.
struct Search::Leads {
  int total;
  int need;
  Trick* end_of_tricks;
  Lead* end;
  int settled = -kInfinity;  // the best bound of the other leads

  // Of the lead that is coming in.
  int of_suit = 0;  // its promise
  Trick* first = end_of_tricks;
  int lower = kInfinity;
  int mine = kInfinity;
  int theirs = 0;
  int cost = 0;

  // Says whether the lead is now sure to be enough.
  bool add(const Trick& trick, bool last_reply) {
    const Sure sure = trick.sure_here();
    const bool is_open = leaders(sure) < need;
    *end_of_tricks = trick;
    end_of_tricks += static_cast<int>(is_open);
    lower = std::min(lower, is_open ? kInfinity : leaders(sure));
    mine = std::min(mine, leaders(sure));
    theirs = std::max(theirs, others(sure));
    cost += either(is_open, kCostOfReply + kCostOfLosingTheLead * static_cast<int>(trick.lost), 0);
    if (!last_reply) return false;
    if (mine >= need) return true;
    const bool may_do = total - theirs >= need;
    *end = {of_suit + mine - theirs - cost, lower, first, end_of_tricks};
    end += static_cast<int>(may_do);
    settled = std::max(settled, either(may_do, -kInfinity, total - theirs));
    first = end_of_tricks;
    lower = mine = kInfinity;
    theirs = cost = 0;
    return false;
  }
};

Search::Search(const Rules& rules) : layouts_(rules), table_(1 << kTableBits), tags_(1 << kTableBits) {}

Position Search::position(Cards leader, Cards other, Suit trump) {
  Position position = 0;
  for (int suit = 0; suit < kSuits; ++suit) {
    const int shift = kRanks * (suit ^ static_cast<int>(trump));
    const auto part = [&](Cards hand) { return Cards(hand.any() >> shift & 63, hand.both() >> shift & 63); };
    position = with(position, suit, layouts_.find({part(leader), part(other)}));
  }
  floors_.extend(layouts_);
  return position;
}

Bounds Search::bounds(Position position) const {
  const Sums sums = sum_of(floors_, position);
  return {leaders(sure_of(sums)), total_of(sums) - others(sure_of(sums))};
}

int Search::test(Position position, int need) {
  const Sums sums = sum_of(floors_, position);
  return test(position, sure_of(sums), total_of(sums), need);
}

inline Search::Sure Search::recall(Position position, Sure otherwise) const {
  const Hash hash(position);
  const Entry& entry = table_[either<std::size_t>(tags_[hash.slot] == hash.tag, hash.slot, 0)];
  return either(entry.key == position, entry.sure, otherwise);
}

inline void Search::remember(Position position, Sure sure) {
  const Hash hash(position);
  tags_[hash.slot] = hash.tag;
  table_[hash.slot] = {position, sure};
}

// Stops at a lead that is sure to be enough, and says so.
inline bool Search::list(Position position, Leads& leads) const {
  Position turned = 0;
  unsigned held = 0;
  unsigned followed = 0;
  for (int suit = 0; suit < kSuits; ++suit) {
    const Layout& layout = layouts_[layout_in(position, suit)];
    turned |= Position{layout.turned} << 16 * suit;
    held |= static_cast<unsigned>(layout.mine > 0) << suit;
    followed |= static_cast<unsigned>(layout.theirs > 0) << suit;
  }
  // By whether the trick is lost.
  const std::array<Position, 2> seen = {position, turned};
  const std::array<Sums, 2> sums = {sum_of(floors_, position), sum_of(floors_, turned)};
  const auto add = [&](Position next, Sums floors, int score, bool lost, bool last_reply) {
    return leads.add({next, recall(next, sure_of(floors)), static_cast<std::int16_t>(score), lost},
                     last_reply);
  };
  for (const int suit : BitsOf(held & followed)) {
    const Layout& layout = layouts_[layout_in(position, suit)];
    leads.of_suit = promise_of(layout, suit);
    const Floors* floors = floors_in(floors_, suit);
    const std::array<Sums, 2> rest = {sums[0] - sums_of(floors[layout_in(position, suit)]),
                                      sums[1] - sums_of(floors[layout.turned])};
    for (const Step step : layouts_[suit == 0 ? layout.trump_tricks : layout.tricks]) {
      if (add(with(seen[step.lost], suit, step.next), rest[step.lost] + sums_of(floors[step.next]),
              step.score, step.lost, step.last_reply))
        return true;
    }
  }
  const bool ruffed = (followed & 1) != 0;
  for (const int suit : BitsOf(held & ~followed)) {
    const Layout& layout = layouts_[layout_in(position, suit)];
    leads.of_suit = promise_of(layout, suit);
    const Step led = layouts_[ruffed ? layout.losses : layout.wins].front();
    const Position rest = with(seen[ruffed], suit, led.next);
    const Sums floors = sum_of(floors_, rest);
    for (unsigned left = ruffed ? 1 : followed; left != 0;) {
      const int from = std::countr_zero(left);
      left &= left - 1;
      const Layout& theirs = layouts_[layout_in(turned, from)];
      const Floors* own = floors_in(floors_, from);
      const Sums elsewhere = floors - sums_of(own[layout_in(rest, from)]);
      const std::span<const Step> steps = layouts_[ruffed ? theirs.wins : theirs.losses];
      for (const Step& step : steps) {
        if (add(with(rest, from, step.next), elsewhere + sums_of(own[step.next]), led.score + step.score,
                ruffed, left == 0 && &step == &steps.back()))
          return true;
      }
    }
  }
  return false;
}

inline int Search::test_replies(const Lead& lead, int total, int need) {
  int worst = lead.lower;
  const auto outlook = [](const Trick& trick) {
    return 4 * leaders(trick.sure_here()) - others(trick.sure_here());
  };
  for (Trick* left = lead.first; left != lead.end && worst >= need; ++left) {
    const Trick trick = std::exchange(*least(left, lead.end, outlook), *left);
    const int rest = total - trick.score;
    const int found =
        test(trick.next, trick.sure, rest, either(trick.lost, rest - need + 1, need - trick.score));
    worst = std::min(worst, either(trick.lost, rest - found, trick.score + found));
  }
  return worst;
}

[[gnu::flatten]] int Search::test(Position position, Sure sure, int total, int need) {
  sure = recall(position, sure);
  if (leaders(sure) >= need) return leaders(sure);
  if (total - others(sure) < need) return total - others(sure);
  ++positions_;

  std::array<Trick, kHandSize * kHandSize> tricks;
  std::array<Lead, kHandSize> open;
  Leads leads{total, need, tricks.data(), open.data()};
  int best = list(position, leads) ? leads.mine : leads.settled;
  while (best < need && leads.end != open.data()) {
    Lead& lead = *least(open.data(), leads.end, [](const Lead& one) { return -one.promise; });
    best = std::max(best, test_replies(lead, total, need));
    lead = *--leads.end;
  }
  remember(position,
           either<Sure>(best >= need, (sure & 0xFFFF0000) | best, (sure & 0xFFFF) | (total - best) << 16));
  return best;
}

}  // namespace pinochle::solver
