// Shared worlds for a flat search, in which all the actions are rolled out in one batch.
#pragma once

#include <span>
#include <vector>

#include "agents/searcher.hpp"

namespace pinochle {

// As flat.hpp describes.
class ComparedWorlds {
 public:
  // Without chance in the rollouts, going through a list of all worlds once says all.
  ComparedWorlds(const Decision& decision, WorldSource& source, GuidedRollouts& rollouts)
      : decision_(decision), source_(source), rollouts_(rollouts), expected_(decision.view.legal()) {}

  int deal(int wanted, Rng& rng);
  // The actions that will be played in the worlds from now on. At first they are all the legal ones.
  void expect(Actions actions) { expected_ = actions; }
  double weight(int world) const { return worlds_[world].weight; }
  void play(int action, std::span<Outcome> outcomes, Rng& rng);

 private:
  // Adds each world after the action, and gives the trick that the rollouts would count from.
  int add_played(int action);

  const Decision& decision_;
  WorldSource& source_;
  GuidedRollouts& rollouts_;
  Actions expected_;
  Actions batched_ = 0;  // those whose outcomes are in `outcomes_`, in order
  std::vector<WeightedWorld> worlds_;
  std::vector<TracedState> played_;
  std::vector<Outcome> outcomes_;
};

}  // namespace pinochle
