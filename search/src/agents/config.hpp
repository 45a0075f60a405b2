// What an agent's spec says: its kind and its options.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "pinochle/options.hpp"
#include "pinochle/search/greedy.hpp"
#include "pinochle/search/objective.hpp"
#include "pinochle/search/rollouts.hpp"
#include "restriction.hpp"

namespace pinochle {

enum class Kind : std::uint8_t {
  kRandom,
  kGreedy,
  kIsmcts,
  kMoIsmcts,
  kDetUct,
  kFlat,
  kPimc,
  kOracle,
  kPolicy,
  kChampion
};

struct AgentConfig {
  Kind kind = Kind::kRandom;
  int iterations = 10'000;
  double ms = 0;
  int threads = 1;
  Objective objective = Objective::kPoints;
  RolloutPolicy rollout = RolloutPolicy::kRandom;
  bool solver = false;
  bool enumerate = false;
  double exploration = 1;
  int batch = 1;
  int repeats = 1;
  int memory = 256;
  int worlds = 20;
  bool prior = false;
  bool value = false;
  int horizon = 0;
  bool inference = false;
  int recall = 0;
  std::string weights;
  GreedyWeights greedy;
  Restriction never;

  // The defaults of the agent with this name. Throws std::invalid_argument, as does `parse`.
  static AgentConfig named(std::string_view name);
  static AgentConfig parse(std::string_view spec);
  static std::vector<std::string> names();

  std::string_view name() const;
  std::string_view summary() const;
  int behaviour() const;
  // Those that this kind takes, bound to this object.
  Options options();

  bool searches() const { return kind != Kind::kRandom && kind != Kind::kGreedy && kind != Kind::kPolicy; }
  bool needs_weights() const {
    return kind == Kind::kPolicy || rollout == RolloutPolicy::kPolicy || prior || value || inference;
  }
};

}  // namespace pinochle
