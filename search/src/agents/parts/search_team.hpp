// The threads that share one search, each with its own evaluator.
#pragma once

#include <memory>
#include <vector>

#include "agents/decision.hpp"
#include "common/team.hpp"
#include "networks/remembering.hpp"
#include "networks/weights.hpp"

namespace pinochle {

class SearchTeam : public Team {
 public:
  SearchTeam(const Decision& decision, int threads)
      : Team(threads, decision.turn.poll), decision_(decision), evaluators_(threads) {
    if (!decision.turn.model) return;
    // Any other model may read the history.
    const bool are_small = dynamic_cast<const Weights*>(decision.turn.model.get()) != nullptr;
    run([&](int thread) {
      evaluators_[thread] = are_small ? remembering(decision.evaluator()) : decision.evaluator();
    });
  }

  // Null for a player without networks.
  Evaluator* evaluator(int thread) const { return evaluators_[thread].get(); }

  Evidence evidence() {
    Evidence evidence = decision_.evidence(evaluator(0), poll(0));
    evidence.team = this;
    evidence.evaluators = evaluators_;
    return evidence;
  }

 private:
  const Decision& decision_;
  std::vector<std::shared_ptr<Evaluator>> evaluators_;
};

}  // namespace pinochle
