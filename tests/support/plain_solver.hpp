// A plain null-window alpha-beta with a table: the solver's reference in tests and its baseline in
// benchmarks.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "pinochle/rules.hpp"
#include "pinochle/search/playoff.hpp"
#include "pinochle/trick.hpp"

namespace pinochle::testing {

// Bisects on the leader's points. It keeps bounds and the best lead of each position between tricks, tries
// that lead and then high cards first, and stops where the points left cannot change the answer.
class PlainSolver {
 public:
  explicit PlainSolver(const Rules& rules) : rules_(rules), table_(std::size_t{1} << kTableBits) {}

  int points(const Playoff& playoff) {
    if (playoff.other.empty()) return 0;
    trumps_ = faces_of(playoff.trump);
    const int stake = rules_.points(playoff.leader + playoff.other) + kLastTrickPoints +
                      (playoff.led ? rules_.points(*playoff.led) : 0);
    int lower = 0;
    int upper = stake;
    while (lower < upper) {
      const int need = (lower + upper + 1) / 2;
      const int bound = playoff.led ? reply(playoff.leader, playoff.other, *playoff.led, stake, need)
                                    : lead(playoff.leader, playoff.other, stake, need);
      (bound >= need ? lower : upper) = bound;
    }
    return lower;
  }

  // Those with a player to move, before a lead or a reply.
  std::uint64_t positions() const { return positions_; }

 private:
  static constexpr int kTableBits = 16;

  struct Entry {
    Cards leader;
    Cards other;
    Faces trumps = 0;
    std::int16_t lower = 0;
    std::int16_t upper = 0;
    Faces best = 0;
  };

  // A lower bound of at least `need` on the leader's share of `stake`, or an upper bound below it.
  int lead(Cards leader, Cards other, int stake, int need) {
    ++positions_;
    if (leader.empty()) return stake;  // the last trick's points
    if (need <= 0) return 0;
    if (need > stake) return stake;
    Entry& slot = slot_of(leader, other);
    Entry entry = slot;
    if (entry.leader != leader || entry.other != other || entry.trumps != trumps_) {
      entry = {leader, other, trumps_, 0, static_cast<std::int16_t>(stake), 0};
    }
    if (entry.lower >= need) return entry.lower;
    if (entry.upper < need) return entry.upper;

    int best = 0;
    for (Faces left = leader.any(); left != 0 && best < need;) {
      const Card card = (left & entry.best) != 0 ? Card(std::countr_zero(entry.best)) : highest(left);
      left &= ~card.bit();
      best = std::max(best, reply(without(leader, card), other, card, stake, need));
      if (best >= need) entry.best = card.bit();
    }
    (best >= need ? entry.lower : entry.upper) = static_cast<std::int16_t>(best);
    slot = entry;
    return best;
  }

  int reply(Cards leader, Cards other, Card led, int stake, int need) {
    ++positions_;
    int worst = stake;
    for (const int id : BitsOf(playoff_replies(other.any(), led, trumps_, rules_.must_head))) {
      const Card card(id);
      const int trick = rules_.points(led) + rules_.points(card);
      const int rest = stake - trick;
      const bool lost = (beaters(led, trumps_) & card.bit()) != 0;
      worst = std::min(worst, lost ? rest - lead(without(other, card), leader, rest, rest - need + 1)
                                   : trick + lead(leader, without(other, card), rest, need - trick));
      if (worst < need) break;
    }
    return worst;
  }

  Entry& slot_of(Cards leader, Cards other) {
    const std::uint64_t mixed = leader.bits() * 0x9E3779B97F4A7C15 + other.bits() * 0xBF58476D1CE4E5B9;
    return table_[(mixed ^ mixed >> 32) * 0x94D049BB133111EB >> (64 - kTableBits)];
  }

  // A card of the highest rank.
  static Card highest(Faces faces) {
    Faces rank = faces_of(Rank::kAce);
    while ((faces & rank) == 0) rank >>= 1;
    return Card(std::countr_zero(faces & rank));
  }

  static Cards without(Cards hand, Card card) {
    hand.remove(card);
    return hand;
  }

  Rules rules_;
  std::vector<Entry> table_;
  Faces trumps_ = 0;
  std::uint64_t positions_ = 0;
};

}  // namespace pinochle::testing
