// Forces each of some actions in the same worlds, and lets agents play on.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "pinochle/search/agent.hpp"

namespace pinochle {

// How a deal ended for the player whose action was forced.
struct Ending {
  int margin = 0;  // of the points tallied in this deal
  double win_chance = 0;
};

// The forced player's agent, then the opponent's.
using Sides = std::array<Agent, 2>;

// By action, then by world. The unseen cards are dealt uniformly.
// Both throw std::invalid_argument for an action that is not legal.
std::vector<std::vector<Ending>> what_if(const View& view, std::span<const Action> actions,
                                         const Sides& sides, int worlds, std::uint64_t seed,
                                         const Poll& poll = nullptr);
// With both true hands: only the stock is shuffled.
std::vector<std::vector<Ending>> what_if(const Deal& deal, std::span<const Action> actions,
                                         const Sides& sides, int worlds, std::uint64_t seed,
                                         const Poll& poll = nullptr);

}  // namespace pinochle
