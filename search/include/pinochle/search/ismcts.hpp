// Single-observer information-set MCTS (Cowling, Powley and Whitehouse 2012).
#pragma once

#include <vector>

#include "pinochle/search/flat.hpp"

namespace pinochle {

// An iteration is a world, a root action, a descent, a rollout and a backup. There is one tree, keyed by
// actions, and a descent follows what is legal in its world.
//
// Here the selection rule chooses at the root too, as in the paper, and each iteration has a new world.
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

// Here a root rule such as Halving or Gumbel chooses, and its actions meet the same worlds and the same luck.
template <Game G, SamplerFor<G> Worlds, class Rollout, class Rule, std::derived_from<RootRule> Root>
  requires RolloutFor<Rollout, G> || BatchRolloutFor<Rollout, G>
SearchResult ismcts(const G& game, Worlds&& sampler, Rollout&& rollout, const Budget& budget, Rng& rng,
                    const TreeOptions<Rule>& options, Root root) {
  const typename G::State any = sampler(rng);
  SharedWorlds<G, Worlds&, Rollout&, Rule> worlds(game, sampler, rollout, options);
  Comparison found(game.legal(any));
  return run_rounds(root, found, budget, [&](std::uint64_t actions, const Budget& round) {
    play_round(worlds, game.player(any), actions, round, rng, found, std::max(options.batch, kWorldsAtATime));
  });
}

}  // namespace pinochle
