// Random and greedy rollouts of given states, in vector lanes.
#pragma once

#include <cstdint>
#include <span>

#include "rollouts/rollouts.hpp"

namespace pinochle {

// A rollout's result depends on its own start alone.
struct RolloutStart {
  const State* state;
  Cards gone;
  std::uint32_t luck;
  Outcome* outcome;
};

// Greedy rollouts need the trump that they were made for.
void roll_out_in_lanes(const Rollouts& rollouts, std::span<const RolloutStart> starts);

// Also a batch rollout.
class LaneRollouts : public Rollouts {
 public:
  using Rollouts::operator();
  using Rollouts::Rollouts;

  void operator()(std::span<State> states, std::span<Outcome> outcomes, Rng& rng) const;
};

}  // namespace pinochle
