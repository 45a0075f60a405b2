// A way to choose actions. Agent gives a Player its seed and its networks, and checks what it is shown.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "pinochle/options.hpp"
#include "pinochle/random.hpp"
#include "pinochle/search/budget.hpp"
#include "pinochle/search/evaluator.hpp"
#include "pinochle/view.hpp"

namespace pinochle {

// For the player to act: the deal's final margin in points, or under `objective=match` the chance to win it.
struct ActionValue {
  Action action = Action::kPass;
  double value = 0;  // NaN if the search never tried the action
  double error = 0;  // standard error: zero if nothing was sampled, infinite if there is too little to tell
  std::int64_t visits = 0;
};

struct Analysis {
  Action best = Action::kPass;
  std::vector<ActionValue> actions;  // `best` first, then by value
  std::int64_t iterations = 0;
  std::int64_t moves = 0;
  std::int64_t nodes = 0;
  int depth = 0;
  double seconds = 0;
  std::array<float, kActions> policy{};  // by action id: the chances that a learner should aim for
  double margin = 0;                     // the part of each value that was won before; zero for the match
};

// By action id: the values less that margin, and NaN for an action that was not tried.
std::array<float, kActions> values_to_come(const Analysis& analysis);

struct DealMemory;

// All that a player has for one decision.
struct Turn {
  const View& view;                           // of the player to act
  const State* truth;                         // null, unless the player `cheats()`
  const std::shared_ptr<const Model>& model;  // null, unless the player `uses_networks()`
  std::uint64_t agent_seed;
  const Poll& poll;
  DealMemory& memory;  // for the built-in players

  // For this decision's random choices, which then depend on nothing that came before.
  std::uint64_t seed() const { return derive_seed(agent_seed, view.position.hash()); }
};

// Threads may share a player, so `act` and `analyse` are const.
class Player {
 public:
  struct About {
    std::string_view name;
    std::string_view summary = {};
    // Goes up whenever a release changes what it plays with the same options, seed and weights.
    int behaviour = 1;
  };

  virtual ~Player() = default;

  virtual About about() const = 0;
  // Bound to this object. A spec that names any of `iterations`, `ms` and `deal_ms` sets the others to zero,
  // and `weights` names the networks' file.
  virtual Options options();
  // Called once a spec has set the options. Throws std::invalid_argument if they do not go together.
  virtual void check_options() const;
  virtual bool uses_networks() const;
  // Then its model is the large networks of its weights file, rather than the small ones.
  virtual bool uses_large_networks() const;
  virtual bool cheats() const;

  virtual Action act(const Turn& turn) const = 0;
  // Unless overridden, throws std::invalid_argument.
  virtual Analysis analyse(const Turn& turn) const;
};

}  // namespace pinochle
