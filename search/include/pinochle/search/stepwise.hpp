// Single-observer ISMCTS, a step at a time: the caller values the leaves.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "pinochle/search/detail/path.hpp"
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
  // A node takes over from the rollout once it has had so many visits.
  int expand = 1;
  // The most actions that a descent takes. With 1 the search is flat.
  int depth = Path::kLongest;
  // Whether what the searcher alone learns, by the game's `secret` (see mo_ismcts.hpp), splits the tree. Each
  // node is then one of the searcher's information sets, so the opponent should not learn from its
  // statistics.
  bool splits_by_secrets = false;
};

namespace detail {

template <class Rule>
Tree tree_for(const Rule& rule, std::size_t most_bytes) {
  if constexpr (LearningRule<Rule>) return Tree(most_bytes, rule.keeps_notes());
  return Tree(most_bytes);
}

}  // namespace detail

// The way to one leaf.
struct Descent {
  static constexpr int kAnyAction = -1;

  Path path;
  int first_action = 0;
  int searcher = 0;
  int moves = 0;
};

// Calls of `select` and `back_up` must take turns. The game must outlive this object.
template <Game G, class Rule = Ucb1>
class Stepwise {
 public:
  // `options.batch` is not used.
  explicit Stepwise(const G& game, const TreeOptions<Rule>& options = {})
      : game_(game), options_(options), tree_(detail::tree_for(options.selection, options.most_bytes)) {}

  // Samples `count` worlds, and follows each to a leaf. The caller may use the states up.
  template <SamplerFor<G> Worlds>
  std::span<typename G::State> select(int count, Worlds&& sampler, Rng& rng) {
    leaves_.clear();
    if (std::ssize(descents_) < count) descents_.resize(count);
    for (int i = 0; i < count; ++i)
      descend(leaves_.emplace_back(sampler(rng)), descents_[i], Descent::kAnyAction, rng);
    return leaves_;
  }

  // The same with the caller's own root actions, which must be legal: one for each of the caller's worlds.
  std::span<typename G::State> select(std::span<const int> actions, std::span<const typename G::State> worlds,
                                      Rng& rng) {
    return descend_all(worlds, [&](std::size_t leaf) { return actions[leaf]; }, rng);
  }

  // Or one for them all.
  std::span<typename G::State> select(int action, const std::vector<typename G::State>& worlds, Rng& rng) {
    return descend_all(worlds, [&](std::size_t /*leaf*/) { return action; }, rng);
  }

  // One outcome for each of the latest leaves.
  void back_up(std::span<const Outcome> outcomes) {
    for (std::size_t i = 0; i < outcomes.size(); ++i) back_up(descents_[i], outcomes[i]);
  }

  // The same a leaf at a time, for a caller who keeps the leaves of many searches. The world becomes the
  // leaf.
  [[gnu::flatten]] void descend(typename G::State& state, Descent& descent, int root_action, Rng& rng) {
    Path& path = descent.path;
    path.restart();
    descent.searcher = game_.player(state);
    descent.moves = 0;
    for (std::uint64_t legal = game_.legal(state); legal != 0; legal = game_.legal(state)) {
      const bool is_given = descent.moves == 0 && root_action != Descent::kAnyAction;
      const int action = is_given ? root_action : path.choose(tree_, state, legal, options_.selection, rng);
      if (descent.moves == 0) descent.first_action = action;
      path.follow(tree_, action, game_.player(state));
      if constexpr (requires { game_.secret(state, action, 0); }) {
        const int secret = options_.splits_by_secrets ? game_.secret(state, action, descent.searcher) : -1;
        if (secret >= 0 && path.in_tree()) path.follow(tree_, secret, descent.searcher);
      }
      game_.apply(state, action);
      if (++descent.moves >= options_.depth || !path.in_tree() ||
          tree_[path.node()].visits <= options_.expand)
        break;
    }
  }

  void back_up(Descent& descent, const Outcome& outcome) {
    descent.path.back_up(tree_, outcome, options_.selection);
    result_.count(descent.first_action, reward_for(descent.searcher, outcome.reward));
    result_.moves += descent.moves + outcome.moves;
    result_.depth = std::max(result_.depth, descent.moves);
    result_.nodes = tree_.size();
  }

  // Goes on from the node that these actions lead to, with whatever lies below it. The result starts afresh.
  void follow(std::span<const int> actions) {
    std::uint32_t node = Tree::kRoot;
    bool found = true;
    for (const int action : actions) {
      found = found && tree_[node].has(action);
      if (found) node = tree_[node].child(action);
    }
    found ? tree_.keep_only(node) : tree_.clear();
    result_ = {};
    result_.nodes = tree_.size();
  }

  const Descent& descent(int leaf) const { return descents_[leaf]; }
  const SearchResult& result() const { return result_; }
  const Tree& tree() const { return tree_; }
  Tree& tree() { return tree_; }

 private:
  template <class ActionOf>
  std::span<typename G::State> descend_all(std::span<const typename G::State> worlds, ActionOf action_of,
                                           Rng& rng) {
    leaves_.assign(worlds.begin(), worlds.end());
    if (descents_.size() < worlds.size()) descents_.resize(worlds.size());
    for (std::size_t i = 0; i < worlds.size(); ++i) descend(leaves_[i], descents_[i], action_of(i), rng);
    return leaves_;
  }

  const G& game_;
  TreeOptions<Rule> options_;
  Tree tree_;
  SearchResult result_;
  std::vector<typename G::State> leaves_;
  std::vector<Descent> descents_;
};

}  // namespace pinochle
