// Multiple-observer ISMCTS (Cowling, Powley and Whitehouse 2012): a tree for each player.
#pragma once

#include <array>

#include "pinochle/search/ismcts.hpp"

namespace pinochle {

// A player's tree is keyed by what that player observes. A game says what that is with either or both of:
//   int seen(state, action)            what the opponent sees of an action, 0 to 63; without it, the action
//   int secret(state, action, player)  what `player` alone learns by it, 0 to 63, or -1 for nothing
// Both get the state before the action.
namespace detail {

template <Game G>
[[gnu::always_inline]] inline void observe(const G& game, const typename G::State& state, int action,
                                           int observer, Tree& tree, Path& path) {
  const int actor = game.player(state);
  int key = action;
  if constexpr (requires { game.seen(state, action); }) {
    if (observer != actor) key = game.seen(state, action);
  }
  if (path.in_tree()) path.follow(tree, key, actor);
  if constexpr (requires { game.secret(state, action, observer); }) {
    const int secret = game.secret(state, action, observer);
    if (secret >= 0 && path.in_tree()) path.follow(tree, secret, observer);
  }
}

}  // namespace detail

// Each player chooses from their own tree. An iteration leaves the trees when the player to act has left
// theirs, so each tree gains at most one node. Of the options it uses `selection` and `most_bytes`.
template <Game G, SamplerFor<G> Worlds, RolloutFor<G> Rollout, class Rule = Ucb1>
SearchResult mo_ismcts(const G& game, Worlds&& sampler, Rollout&& rollout, const Budget& budget, Rng& rng,
                       const TreeOptions<Rule>& options = {}) {
  std::array trees = {detail::tree_for(options.selection, options.most_bytes / 2),
                      detail::tree_for(options.selection, options.most_bytes / 2)};
  std::array<Path, 2> paths;
  SearchResult result;
  for (Timer timer(budget); timer.allows(result.iterations) > 0;) {
    typename G::State state = sampler(rng);
    const int searcher = game.player(state);
    int first_action = 0;
    int depth = 0;
    for (Path& path : paths) path.restart();
    for (std::uint64_t legal = game.legal(state); legal != 0; legal = game.legal(state), ++depth) {
      const int actor = game.player(state);
      if (!paths[actor].in_tree()) break;
      const int action = paths[actor].choose(trees[actor], state, legal, options.selection, rng);
      if (depth == 0) first_action = action;
      for (const int observer : {0, 1})
        detail::observe(game, state, action, observer, trees[observer], paths[observer]);
      game.apply(state, action);
    }
    const Outcome outcome = rollout(state, rng);
    for (const int observer : {0, 1}) paths[observer].back_up(trees[observer], outcome, options.selection);
    result.count(first_action, reward_for(searcher, outcome.reward));
    result.moves += depth + outcome.moves;
    result.depth = std::max(result.depth, depth);
  }
  result.nodes = trees[0].size() + trees[1].size();
  return result;
}

}  // namespace pinochle
