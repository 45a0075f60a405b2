// The built-in agents. docs/agents.md describes them and their options.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "pinochle/deal.hpp"
#include "pinochle/search/budget.hpp"

namespace pinochle {

struct Weights;
struct AgentConfig;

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
};

// An agent keeps nothing between calls. Under an iteration budget its move depends on its options, its seed
// and the view alone, and any number of threads may share it.
class Agent {
 public:
  // `shipped_weights` is the file for agents that need networks and name no other.
  // Throws std::invalid_argument, naming what is wrong and what is allowed.
  explicit Agent(std::string_view spec, std::uint64_t seed = 0, const std::string& shipped_weights = {});

  // `locate` turns the option `weights`, which may be empty, into the file to read.
  using Locate = std::function<std::string(const std::string&)>;
  static Agent located(std::string_view spec, std::uint64_t seed, const Locate& locate);

  static std::vector<std::string> names();
  static std::string_view summary(std::string_view name);
  struct OptionInfo {
    std::string name;
    Options::Value value;
    std::string allowed;
    std::string help;
  };
  static std::vector<OptionInfo> defaults(std::string_view name);

  std::string_view name() const;
  std::vector<OptionInfo> options() const;
  // With every option, or only those that differ from their defaults.
  std::string spec(bool full = true) const;
  // Goes up whenever a release changes what the agent plays with the same options, seed and weights.
  int behaviour() const;
  std::uint64_t seed() const { return seed_; }
  Agent with_seed(std::uint64_t seed) const;
  // Null unless it uses networks.
  const std::shared_ptr<const Weights>& weights() const { return weights_; }
  // Only `oracle` does. It takes a Deal, and all others a View.
  bool cheats() const;

  // These throw std::invalid_argument if it is not that player's turn.
  Action act(const View& view, const Poll& poll = nullptr) const;
  Analysis analyse(const View& view, const Poll& poll = nullptr) const;
  Action cheat(const Deal& deal, const Poll& poll = nullptr) const;
  Analysis analyse_cheating(const Deal& deal, const Poll& poll = nullptr) const;

 private:
  Agent() = default;
  void check(const View& view, const State* truth) const;
  Action act(const View& view, const State* truth, const Poll& poll) const;
  Analysis analyse(const View& view, const State* truth, const Poll& poll) const;

  std::shared_ptr<const AgentConfig> config_;
  std::shared_ptr<const Weights> weights_;
  std::uint64_t seed_ = 0;
};

}  // namespace pinochle
