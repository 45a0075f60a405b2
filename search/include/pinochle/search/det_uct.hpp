// Determinized UCT: a tree of its own for each world, searched as if nothing were hidden.
#pragma once

#include <vector>

#include "pinochle/search/ismcts.hpp"

namespace pinochle {

// Splits the budget evenly over `worlds`, each of which has a `state` and a `weight`. Each tree votes with
// its visits, times that weight. An action's error is that of its mean across trees.
template <Game G, class World, class Rollout, class Rule = Ucb1>
SearchResult det_uct(const G& game, const std::vector<World>& worlds, Rollout&& rollout, const Budget& budget,
                     Rng& rng, const TreeOptions<Rule>& options = {}) {
  SearchResult result;
  const int count = static_cast<int>(worlds.size());
  const Timer timer(budget);
  for (int i = 0; i < count && (budget.iterations == 0 || i < budget.iterations); ++i) {
    if (i > 0 && timer.is_late()) break;
    Budget part = budget.part(i, count);
    if (budget.ms > 0) part.ms = std::max((budget.ms - timer.elapsed_ms()) / (count - i), 1e-6);
    const SearchResult tree =
        ismcts(game, [&](Rng&) { return worlds[i].state; }, rollout, part, rng, options);
    result.add_work(tree);
    for (int action = 0; action < kMostActions; ++action) {
      if (tree.visits[action] == 0) continue;
      result.rewards[action].add(tree.rewards[action].mean(), worlds[i].weight);
      result.visits[action] += std::llround(static_cast<double>(tree.visits[action]) * worlds[i].weight);
    }
  }
  return result;
}

}  // namespace pinochle
