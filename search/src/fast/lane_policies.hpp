// The random and the greedy policy, for Lanes.
#pragma once

#include "fast/lane_luck.hpp"
#include "fast/lane_play.hpp"
#include "rollouts/greedy.hpp"

namespace pinochle::simd {

template <class Luck>
struct RandomPolicy {
  Luck luck = {};

  template <class Word>
  void restart(Word seeds) {
    luck.seeds = seeds;
  }

  template <int Usual, bool Ragged, class Word>
  Word choose(const auto& /*lanes*/, Word legal, int trick, Turn turn) {
    if (Ragged || turn == kAnotherDeclaration) {
      luck.prepare(trick, turn, legal != 0);
      if (!any_lane(legal)) return legal;
    } else {
      luck.prepare_all(trick, turn);
    }
    if constexpr (Usual == 1) return legal;
    return pick_among<Usual>(legal, [&](Word count) { return luck.roll(count, trick, turn); });
  }
};

// For full lanes, which must all have the trump that `greedy` was made for.
template <class Word>
class GreedyPolicy {
 public:
  explicit GreedyPolicy(const Greedy& greedy) : greedy_(&greedy) {}

  void restart(Word /*seeds*/) { counted_at_ = -1; }

  template <int Usual, bool Ragged>
  Word choose(const Lanes<Word, true>& lanes, Word legal, int trick, Turn turn) {
    if (!any_lane(legal)) return legal;
    return legal & wanted(lanes, legal, trick, turn);
  }

 private:
  Word wanted(const Lanes<Word, true>& lanes, Word legal, int trick, Turn turn) {
    if (turn >= kDeclaration)
      return greedy_->declare(legal, trick, lanes.rules().target - lanes.side(0).score);
    if (trick >= kStockTricks) {
      return turn == kLead ? greedy_->playoff_lead(legal, lanes.side(1).hand.held.first)
                           : greedy_->playoff_reply(legal, lanes.beaters());
    }
    return turn == kLead
               ? greedy_->lead(sight(lanes, 0, trick), trick)
               : greedy_->reply(sight(lanes, 1, trick), trick, lanes.beaters(), lanes.points_of(lanes.led()));
  }

  Sight<Word> sight(const Lanes<Word, true>& lanes, int side, int trick) {
    if (std::exchange(counted_at_, trick) != trick) {
      face_down_ = {};
      for (int slot = 2 * trick; slot < Stock::kUpcardSlot; ++slot)
        face_down_.add(lanes.drawn_by(slot & 1, slot / 2));
    }
    const auto& own = lanes.side(side);
    const auto& other = lanes.side(side ^ 1);
    const Plane<Word> concealed = other.hand.held.without(other.face_up);
    return {own.hand.held,
            own.hand.free_by_class(lanes.trumps()),
            face_down_ + Plane<Word>{concealed.any(), concealed.both()},
            own.face_up.first,
            other.face_up.first,
            lanes.upcard()};
  }

  Plane<Word> face_down_;
  const Greedy* greedy_;
  int counted_at_ = -1;
};

// Calls `run` with an empty Group that plays these rollouts, which must not be ones that learn.
template <class Run>
auto with_group_for(const Rollouts& rollouts, Run run) {
  using AtRandom = RandomPolicy<HashedLuck<NativeWord>>;
  const Rules& rules = rollouts.game().rules();
  if (margins_will_do(rollouts)) return run(Group{QuickLanes(rules), AtRandom()});
  if (rollouts.options().uses_chance()) return run(Group{FullLanes(rules), AtRandom()});
  return run(Group{FullLanes(rules), GreedyPolicy<NativeWord>(rollouts.greedy())});
}

}  // namespace pinochle::simd
