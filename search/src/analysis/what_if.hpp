// Forces each of some actions in the same worlds, and lets agents play on.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "pinochle/search/agent.hpp"

namespace pinochle {

// How a deal ended for the player whose action was forced.
struct Ending {
  double margin = 0;  // of the points tallied in this deal
  double win_chance = 0;
  // The margin's parts, with the luck left in: own melds, their melds, the cards of the stock phase, and the
  // playoff. Dixes count as melds. Each is off by what all endings share, so read only their differences.
  std::array<int, 4> parts{};
  std::array<Actions, 2> declared{};  // from the forced action on, the player's own first
};

struct Sides {
  // Each makes an agent for one playout from a seed: the forced player's, then the opponent's.
  std::array<std::function<Agent(std::uint64_t)>, 2> agents;
  // If there is one, the luck of the draws to come is taken out of the margins.
  const Model* model = nullptr;
};

// By action, then by world. The unseen cards are dealt uniformly.
// All throw std::invalid_argument for an action that is not legal.
std::vector<std::vector<Ending>> what_if(const View& view, std::span<const Action> actions,
                                         const Sides& sides, int worlds, std::uint64_t seed,
                                         const Poll& poll = nullptr);
// In these worlds. It also throws for one that does not fit the view.
std::vector<std::vector<Ending>> what_if(const View& view, std::span<const Action> actions,
                                         const Sides& sides, std::span<const Deal> worlds, std::uint64_t seed,
                                         const Poll& poll = nullptr);
// With both true hands: only the stock is shuffled.
std::vector<std::vector<Ending>> what_if(const Deal& deal, std::span<const Action> actions,
                                         const Sides& sides, int worlds, std::uint64_t seed,
                                         const Poll& poll = nullptr);

// What `champion` would play for points if this action were barred. There must be another.
Action best_other(const View& view, Action barred, const std::shared_ptr<const Model>& model,
                  std::uint64_t seed, const Poll& poll = nullptr);

}  // namespace pinochle
