// A player that samples worlds and rolls them out, within a budget.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "agents/built_in.hpp"
#include "belief/world_source.hpp"
#include "networks/guided_rollouts.hpp"

namespace pinochle {

// The options that every kind of search can use. Each player offers those that it does.
struct SearchOptions {
  int iterations = 10'000;
  double ms = 0;
  int threads = 1;
  WorldOptions worlds;
  RolloutOptions rollouts;
  Guidance guidance;
  bool prior = false;

  bool uses_networks() const {
    return rollouts.policy == RolloutPolicy::kPolicy || prior || guidance.value || worlds.inference;
  }

  // The options as they apply to one decision.
  Budget budget(const Decision& decision) const { return {iterations, ms, decision.turn.poll}; }
  WorldOptions world_options() const;
  RolloutOptions rollout_options(const Decision& decision) const;
  Guidance guidance_for(const Decision& decision) const;
  // The one true world for a player who cheats. Otherwise as `list_worlds`.
  std::vector<WeightedWorld> listed_worlds(const Decision& decision) const;
};

// What one of a search's threads works with.
struct Workplace {
  Workplace(const Decision& decision, const SearchOptions& options, std::span<const WeightedWorld> list,
            Rng& rng, const Poll& poll);

  std::shared_ptr<Evaluator> evaluator;
  WorldSource source;
};

class Searcher : public BuiltInPlayer {
 public:
  Options options() final;
  bool uses_networks() const final { return settings.uses_networks(); }

 protected:
  // Between the options that all have.
  virtual void add_own(Options& /*options*/) {}
  void add_guidance(Options& options);

  SearchOptions settings;
};

}  // namespace pinochle
