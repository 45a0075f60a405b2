// Single-observer information-set MCTS (Cowling, Powley and Whitehouse 2012).
#pragma once

#include <cstddef>
#include <vector>

#include "pinochle/search/budget.hpp"
#include "pinochle/search/path.hpp"
#include "pinochle/search/result.hpp"
#include "pinochle/search/selection.hpp"

namespace pinochle {

template <class Rule = Ucb1>
struct TreeOptions {
  Rule selection = {};
  // Leaves chosen before any is rolled out. Above 1 this departs from the paper: a visit counts at
  // once, and its result later.
  int batch = 1;
  // Past this the tree stops growing, and the search goes on.
  std::size_t most_bytes = Tree::kDefaultBytes;
};

namespace detail {

struct Descent {
  Path path;
  int first_action = 0;
  int searcher = 0;
  int moves = 0;
};

template <Game G, class Rule>
void descend(const G& game, typename G::State& state, Tree& tree, const Rule& rule, Descent& descent,
             Rng& rng) {
  descent.path.restart();
  descent.searcher = game.player(state);
  for (descent.moves = 0; descent.path.in_tree(); ++descent.moves) {
    const std::uint64_t legal = game.legal(state);
    if (legal == 0) break;
    const int action = select_action(tree, descent.path.node(), state, legal, rule, rng);
    if (descent.moves == 0) descent.first_action = action;
    descent.path.follow(tree, action, game.player(state));
    game.apply(state, action);
  }
}

}  // namespace detail

// One tree, keyed by actions alone. Each iteration samples a world, and follows what is legal in it.
template <Game G, SamplerFor<G> Worlds, class Rollout, class Rule = Ucb1>
  requires RolloutFor<Rollout, G> || BatchRolloutFor<Rollout, G>
SearchResult ismcts(const G& game, Worlds&& sampler, Rollout&& rollout, const Budget& budget, Rng& rng,
                    const TreeOptions<Rule>& options = {}) {
  Tree tree(options.most_bytes);
  SearchResult result;
  std::vector<typename G::State> states;
  std::vector<detail::Descent> descents(options.batch);
  std::vector<Outcome> outcomes(options.batch);
  Timer timer(budget);
  while (const int leaves = timer.allows(result.iterations, options.batch)) {
    states.clear();
    for (int i = 0; i < leaves; ++i) {
      detail::descend(game, states.emplace_back(sampler(rng)), tree, options.selection, descents[i], rng);
    }
    roll_out<G>(rollout, states, outcomes, rng);
    for (int i = 0; i < leaves; ++i) {
      const detail::Descent& descent = descents[i];
      descent.path.back_up(tree, outcomes[i].reward);
      result.count(descent.first_action, reward_for(descent.searcher, outcomes[i].reward));
      result.moves += descent.moves + outcomes[i].moves;
      result.depth = std::max(result.depth, descent.moves);
    }
  }
  result.nodes = tree.size();
  return result;
}

}  // namespace pinochle
