// Given worlds played to their ends, in vector lanes.
#pragma once

#include <cstdint>
#include <span>

#include "pinochle/search/evaluator.hpp"
#include "rollouts/rollouts.hpp"

namespace pinochle {

struct FinalMargin {
  int points = 0;  // player 0's, as `margin_so_far` counts them
  int moves = 0;
};

// At random or by rules of thumb, for points. The worlds may have any trumps. A result depends on its own
// world and its own luck alone.
void play_to_the_end(const PinochleGame& game, const RolloutOptions& options,
                     std::span<const TracedState> worlds, std::span<const std::uint32_t> luck,
                     std::span<FinalMargin> margins, const Poll& poll);

}  // namespace pinochle
