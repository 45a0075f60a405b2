// Plays vectors of deals out: down their trees, if they have any, and then by a policy.
#pragma once

#include <span>

#include "fast/lanes.hpp"
#include "rollouts/rollouts.hpp"

namespace pinochle::simd {

using NativeWord = Vector<kNativeLanes>;
using QuickLanes = Lanes<NativeWord, false>;
using FullLanes = Lanes<NativeWord, true>;

// Whether quick lanes give all that these rollouts need.
inline bool margins_will_do(const Rollouts& rollouts) {
  return rollouts.options().uses_chance() && !rollouts.options().solve &&
         rollouts.game().objective() == Objective::kPoints;
}

// The trees of one vector's lanes. A slot is a card's id, or a declaration's less kFaces.
class Descents {
 public:
  // Sets the slots of the `stepping` lanes to one of their legal ones, and takes out of `in_tree` those for
  // which it is the last. `players` are 0 or 1.
  virtual void step(unsigned stepping, const NativeWord& legal, const NativeWord& players,
                    NativeWord& slots) = 0;

  unsigned in_tree = 0;  // one bit a lane

 protected:
  ~Descents() = default;
};

template <class SomeLanes, class Policy>
struct Group {
  SomeLanes lanes;
  Policy policy;
  Descents* descents = nullptr;
  int trick = 0;

  // Plays for as long as the lanes may differ in who chooses for them, or whether anyone does. A call would
  // spill every vector.
  [[gnu::flatten, gnu::noinline]] void play_ragged(int until) {
    for (trick = lanes.first_trick(); trick < until; ++trick) {
      if (!SomeLanes::kFull && trick > lanes.last_start() && in_tree() == 0) break;
      if (trick < kStockTricks) {
        lanes.template play_stock_cards<true>(*this, trick);
        lanes.template declare_and_draw<true>(*this, trick);
      } else {
        lanes.template play_playoff_trick<true, kHandSize>(*this, trick);
      }
    }
  }

  // A lane follows its tree for as long as it can. All take one step before any takes the next, so that the
  // processor has other work while it waits for a node.
  template <int Usual, bool Ragged>
  NativeWord choose(const SomeLanes& /*lanes*/, NativeWord legal, int now, Turn turn) {
    const unsigned stepping = ~zero_lanes(legal) & in_tree();
    const NativeWord steps = mask_of<NativeWord>(stepping);
    const NativeWord chosen = policy.template choose<Usual, true>(lanes, legal & ~steps, now, turn);
    if (stepping == 0) return chosen;
    NativeWord slots{};
    descents->step(stepping, legal, lanes.seats(turn) & 1, slots);
    return chosen | -steps << slots;
  }

  // One for each of the first lanes, once they have been played out.
  void report(const Rollouts& rollouts, std::span<Outcome> outcomes) const {
    const NativeWord moves = lanes.moves();
    if constexpr (SomeLanes::kFull) {
      for (std::size_t lane = 0; lane < outcomes.size(); ++lane)
        outcomes[lane] = {rollouts.finish(lanes.state(static_cast<int>(lane), trick)), moves[lane]};
    } else {
      const NativeWord margins = lanes.margins();
      for (std::size_t lane = 0; lane < outcomes.size(); ++lane)
        outcomes[lane] = {rollouts.game().reward(static_cast<float>(margins[lane]), 0, 0), moves[lane]};
    }
  }

 private:
  unsigned in_tree() const { return descents != nullptr ? descents->in_tree : 0; }
};

template <class SomeLanes, class Policy>
Group(SomeLanes, Policy) -> Group<SomeLanes, Policy>;

// An action mostly waits for the last one, so the groups take turns. `Most` is as in `play_playoff_trick`, or
// 0 before the playoff.
template <int Most, class Policy>
[[gnu::flatten, gnu::noinline]] void play_in_turns(std::span<Group<QuickLanes, Policy>> groups, int from,
                                                   int until) {
  for (int trick = from; trick < until; ++trick) {
    for (Group<QuickLanes, Policy>& group : groups) {
      if (trick < group.trick) continue;
      if constexpr (Most == 0) {
        group.lanes.template play_stock_cards<false>(group.policy, trick);
      } else {
        group.lanes.template play_playoff_trick<false, Most>(group.policy, trick);
      }
    }
    if constexpr (Most == 0) {
      for (Group<QuickLanes, Policy>& group : groups) {
        if (trick >= group.trick) group.lanes.template declare_and_draw<false>(group.policy, trick);
      }
    }
  }
}

// Only full lanes can stop before the end.
template <class SomeLanes, class Policy>
void play_out(std::span<Group<SomeLanes, Policy>> groups, int until = kTricks) {
  for (Group<SomeLanes, Policy>& group : groups) group.play_ragged(until);
  if constexpr (!SomeLanes::kFull) {
    play_in_turns<0>(groups, 0, kStockTricks);
    play_in_turns<kHandSize>(groups, kStockTricks, kTricks - 4);
    play_in_turns<4>(groups, kTricks - 4, kTricks - 1);
    play_in_turns<1>(groups, kTricks - 1, kTricks);
  }
}

inline int end_of(const Rollouts& rollouts) { return rollouts.options().solve ? kStockTricks : kTricks; }

}  // namespace pinochle::simd
