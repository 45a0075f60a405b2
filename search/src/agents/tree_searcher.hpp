// A player that grows trees.
#pragma once

#include "agents/searcher.hpp"
#include "common/bandit.hpp"
#include "networks/traced_game.hpp"
#include "pinochle/search/stepwise.hpp"

namespace pinochle {

struct TreeSettings {
  Selection selection = Selection::kUcb1;
  double exploration = 1;
  int memory = 256;
  int batch = 1;
};

class TreeSearcher : public Searcher {
 public:
  void check_options() const final;

  // For a search that someone else drives.
  const SearchOptions& search_options() const { return settings; }
  const TreeSettings& tree_settings() const { return tree; }
  Objective aim() const { return objective; }

  bool searches_abreast(const Rules& rules) const final;

 protected:
  std::vector<Verdict> search_all(std::span<const Decision> decisions) const final;
  Verdict search(const Decision& decision) const final;
  // One thread's share. Unless overridden, single-observer ISMCTS.
  virtual SearchResult grow(const Decision& decision, Workplace& place, const Budget& budget, Rng& rng) const;

  void add_tree(Options& options, bool with_batch);

  // Calls `run(game, world_of, rollouts, tree_options)`, where `world_of` turns a State into one of that
  // game. UCB1 without networks gets the plain game, which is the quickest.
  template <class Run>
  SearchResult with_parts(const Decision& decision, Workplace& place, const Poll& poll, Run run) const {
    const auto exploration = static_cast<float>(tree.exploration);
    if (tree.selection == Selection::kUcb1 && settings.rollouts.policy != RolloutPolicy::kPolicy &&
        !settings.guidance.value) {
      Rollouts rollouts(decision.game, decision.position.table.trump, settings.rollout_options(decision),
                        poll);
      return run(
          decision.game, [](const State& world) { return world; }, rollouts, tree_options(Ucb1{exploration}));
    }
    return traced(decision, place, poll, Bandit{tree.selection, exploration}, run);
  }

  TreeSettings tree;

  virtual bool is_single_observer() const { return false; }

 private:
  bool is_textbook() const;

  template <class Rule>
  TreeOptions<Rule> tree_options(Rule rule) const {
    return {rule, tree.batch, (static_cast<std::size_t>(tree.memory) << 20) / settings.threads};
  }

  template <class Rule, class Run>
  SearchResult traced(const Decision& decision, Workplace& place, const Poll& poll, Rule rule,
                      Run run) const {
    GuidedRollouts rollouts(decision.game, decision.position.table.trump, settings.rollout_options(decision),
                            settings.guidance_for(decision), place.evaluator.get(), poll);
    return run(
        TracedGame{decision.game}, [&](const State& world) { return decision.traced(world); }, rollouts,
        tree_options(rule));
  }
};

}  // namespace pinochle
