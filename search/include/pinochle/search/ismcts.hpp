// Single-observer information-set MCTS (Cowling, Powley and Whitehouse 2012).
#pragma once

#include <vector>

#include "pinochle/search/budget.hpp"
#include "pinochle/search/stepwise.hpp"

namespace pinochle {

// One tree, keyed by actions alone. Each iteration samples a world, and follows what is legal in it.
template <Game G, SamplerFor<G> Worlds, class Rollout, class Rule = Ucb1>
  requires RolloutFor<Rollout, G> || BatchRolloutFor<Rollout, G>
SearchResult ismcts(const G& game, Worlds&& sampler, Rollout&& rollout, const Budget& budget, Rng& rng,
                    const TreeOptions<Rule>& options = {}) {
  Stepwise<G, Rule> search(game, options);
  std::vector<Outcome> outcomes(options.batch);
  Timer timer(budget);
  while (const int leaves = timer.allows(search.result().iterations, options.batch)) {
    roll_out<G>(rollout, search.select(leaves, sampler, rng), outcomes, rng);
    search.back_up(std::span(outcomes).first(leaves));
  }
  return search.result();
}

}  // namespace pinochle
