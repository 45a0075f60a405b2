// A Player with its seed and its networks. docs/reference/agents.md describes the built-in ones and their
// options.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pinochle/deal.hpp"
#include "pinochle/search/player.hpp"

namespace pinochle {

struct Weights;

// Under an iteration budget an agent's move depends on its options, its seed and the view alone. Any number
// of threads may share it.
class Agent {
 public:
  // `shipped_weights` is the file for agents that need networks and name no other.
  // Throws std::invalid_argument, naming what is wrong and what is allowed.
  explicit Agent(std::string_view spec, std::uint64_t seed = 0, const std::string& shipped_weights = {});

  // A player of your own.
  explicit Agent(std::shared_ptr<Player> player, std::uint64_t seed = 0,
                 std::shared_ptr<const Model> model = nullptr);
  // A built-in player that asks your model in place of the networks.
  static Agent guided_by(std::shared_ptr<const Model> model, std::string_view spec, std::uint64_t seed = 0);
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
  int behaviour() const;
  std::uint64_t seed() const { return seed_; }
  // For another game: it shares no clock and no particles with this one.
  Agent with_seed(std::uint64_t seed) const;
  // Null unless it uses networks from a file.
  const std::shared_ptr<const Weights>& weights() const { return weights_; }
  // Only `oracle` does. It takes a Deal, and all others a View.
  bool cheats() const;

  // These throw std::invalid_argument if it is not that player's turn.
  Action act(const View& view, const Poll& poll = nullptr) const;
  Analysis analyse(const View& view, const Poll& poll = nullptr) const;
  // What `act` gives for each view. The searches of bare `ismcts` share the vector lanes, which is quicker.
  std::vector<Action> act_batch(std::span<const View> views, const Poll& poll = nullptr) const;
  Action cheat(const Deal& deal, const Poll& poll = nullptr) const;
  Analysis analyse_cheating(const Deal& deal, const Poll& poll = nullptr) const;

 private:
  friend class ManyRoots;

  Turn turn(const View& view, const State* truth, const Poll& poll) const;

  std::shared_ptr<Player> player_;  // never changed: it is not const only for the sake of `options()`
  std::shared_ptr<const Model> model_;
  std::shared_ptr<const Weights> weights_;
  std::shared_ptr<DealMemory> memory_;
  std::uint64_t seed_ = 0;
};

}  // namespace pinochle
