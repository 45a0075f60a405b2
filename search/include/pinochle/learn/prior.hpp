// A selection rule that starts from the policy network's choice.
#pragma once

#include <cmath>

#include "pinochle/learn/evaluator.hpp"
#include "pinochle/search/selection.hpp"

namespace pinochle {

// PUCT (Silver et al. 2017), with availability in place of the parent's visits. The chances come from what
// the player to act can see in the world at hand, so they differ from one visit to the next.
class PolicyPrior {
 public:
  struct InWorld {
    Chances chances;
    float exploration;

    float score(int action, const Node& node) const {
      const float visits = 1 + static_cast<float>(node.visits);
      return node.mean +
             exploration * chances[action] * std::sqrt(static_cast<float>(node.availability)) / visits;
    }
    // An action joins the tree as often as the policy would choose it.
    Choice first_try(std::uint64_t untried, Rng& rng) const {
      const int action = id_of(draw_action(chances, legal, rng));
      if ((untried >> action & 1) == 0) return {std::countr_zero(untried)};
      return {action, std::numeric_limits<float>::infinity()};
    }

    Actions legal;
  };

  PolicyPrior(Evaluator& evaluator, const Rules& rules, float exploration)
      : evaluator_(&evaluator), rules_(&rules), exploration_(exploration) {}

  InWorld at(const State& state) const {
    // Rewards spread by about 1, and a good policy needs more than that to be overruled.
    constexpr float kTrust = 8;
    // Keeps every action within the search's reach.
    constexpr float kUniformShare = 0.05F;
    const Actions legal = state.legal(*rules_);
    const bool asks = !state.table.in_playoff() && count_bits(legal) > 1;
    Chances chances = asks ? evaluator_->chances(state.position(state.player())) : Chances{};
    const float uniform = 1 / static_cast<float>(count_bits(legal));
    for (const int id : BitsOf(legal))
      chances[id] = asks ? std::lerp(chances[id], uniform, kUniformShare) : uniform;
    return {chances, kTrust * exploration_, legal};
  }

 private:
  Evaluator* evaluator_;
  const Rules* rules_;
  float exploration_;
};

}  // namespace pinochle
