// The random and the greedy policy, and the sampler, for Lanes. A lane's luck depends on its own seed
// alone, so results do not depend on how many lanes the processor has.
#pragma once

#include <array>
#include <optional>
#include <utility>

#include "fast/lane_luck.hpp"
#include "fast/lanes.hpp"
#include "pinochle/sampler.hpp"
#include "rollouts/greedy.hpp"

namespace pinochle::simd {

template <class Word>
class RandomPolicy {
 public:
  explicit RandomPolicy(Word seeds) : luck_{seeds} {}

  Word lead(const Lanes<Word>& /*lanes*/, int trick, Word legal) const { return card(legal, trick, 0); }
  Word reply(const Lanes<Word>& /*lanes*/, int trick, Word legal, Word /*beaters*/) const {
    return card(legal, trick, 1);
  }
  Word declare(const Lanes<Word>& /*lanes*/, int trick, Word legal, bool after_exchange) const {
    return pick<4>(legal, trick, after_exchange ? 3 : 2);
  }

 private:
  Word card(Word legal, int trick, int turn) const {
    const int held = kTricks - trick;
    if (held == 1) return legal;
    return held > 4 ? pick<kHandSize>(legal, trick, turn) : pick<4>(legal, trick, turn);
  }

  template <int Usual>
  Word pick(Word legal, int trick, int turn) const {
    return pick_among<Usual>(legal, [&](Word count) { return luck_.roll(count, trick, turn); });
  }

  HashedLuck<Word> luck_;
};

template <class Word>
class GreedyPolicy {
 public:
  explicit GreedyPolicy(const Greedy& greedy) : greedy_(greedy) {}

  Word lead(const Lanes<Word>& lanes, int trick, Word legal) {
    if (trick >= kStockTricks) return greedy_.playoff_lead(legal, lanes.sides[1].hand.held.first);
    return greedy_.lead(sight(lanes, 0, trick), trick);
  }
  Word reply(const Lanes<Word>& lanes, int trick, Word legal, Word beaters) {
    if (trick >= kStockTricks) return greedy_.playoff_reply(legal, beaters);
    return greedy_.reply(sight(lanes, 1, trick), trick, beaters, lanes.points_of(lanes.led));
  }
  Word declare(const Lanes<Word>& lanes, int trick, Word legal, bool /*after_exchange*/) const {
    return greedy_.declare(legal, trick, lanes.rules().target - lanes.sides[0].score);
  }

 private:
  Sight<Word> sight(const Lanes<Word>& lanes, int side, int trick) {
    if (trick != counted_at_) face_down_ = lanes.face_down(counted_at_ = trick);
    const LaneHand<Word>& own = lanes.sides[side].hand;
    const LaneHand<Word>& other = lanes.sides[side ^ 1].hand;
    const Plane<Word> concealed = other.held.without(other.face_up);
    Sight<Word> seen{own.held,
                     {},
                     face_down_ + Plane<Word>{concealed.any(), concealed.both()},
                     own.face_up.first,
                     other.face_up.first,
                     lanes.upcard};
    for (int kind = 0; kind < 4; ++kind) seen.free[kind] = own.free_in(static_cast<MeldClass>(kind));
    return seen;
  }

  Plane<Word> face_down_;
  const Greedy& greedy_;
  int counted_at_ = -1;
};

// Takes the given action first, if any, in lanes that all stand at the same turn.
template <class Word, class Policy>
class Opening {
 public:
  Opening(std::optional<Action> action, Policy& policy)
      : bit_(action ? 1 << (id_of(*action) % kFaces) : 0), policy_(policy) {}

  Word lead(const Lanes<Word>& lanes, int trick, Word legal) {
    return due(legal) ? take() : policy_.lead(lanes, trick, legal);
  }
  Word reply(const Lanes<Word>& lanes, int trick, Word legal, Word beaters) {
    return due(legal) ? take() : policy_.reply(lanes, trick, legal, beaters);
  }
  Word declare(const Lanes<Word>& lanes, int trick, Word legal, bool after_exchange) {
    return due(legal) ? take() : policy_.declare(lanes, trick, legal, after_exchange);
  }

 private:
  bool due(Word legal) const { return bit_ != 0 && legal[0] != 0; }
  Word take() { return Word{} + std::exchange(bit_, 0); }

  int bit_;
  Policy& policy_;
};

// Deals the sampler's unseen cards afresh in every lane, each of which must hold `sampler.known()`.
template <class Word>
void deal_unseen(Lanes<Word>& lanes, const Sampler& sampler, Word seeds) {
  deal_unseen(lanes.stock, lanes.sides[sampler.opponent() ^ sampler.known().table.leader()].hand.held,
              sampler, seeds);
}

}  // namespace pinochle::simd
