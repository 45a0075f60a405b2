// What one thread of a search works with: the parts that the options choose, in the generic search's terms.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "agents/search_options.hpp"
#include "fast/lane_rollouts.hpp"
#include "rollouts/traced_game.hpp"

namespace pinochle {

bool pairs_draws(const Decision& decision, const SearchOptions& options);

// A rollout and a batch rollout for TracedGame.
class ChosenRollout {
 public:
  ChosenRollout(const Decision& decision, const SearchOptions& options, Evaluator* evaluator, Rng& rng,
                const Poll& poll);
  ChosenRollout(const ChosenRollout&) = delete;
  ChosenRollout& operator=(const ChosenRollout&) = delete;

  Outcome operator()(TracedState& world, Rng& rng);
  void operator()(std::span<TracedState> worlds, std::span<Outcome> outcomes, Rng& rng);

  const LaneRollouts& plain() const { return plain_; }

 private:
  LaneRollouts plain_;
  EpisodicGame episodic_;
  std::optional<GuidedRollouts> guided_;
  std::function<Outcome(State&, Rng&)> generic_;  // one that learns, or that tells RAVE its actions
  std::vector<State> states_;
};

// A selection rule for TracedGame. With `prior`, the opponent takes the policy's likeliest action, and the
// searcher selects by PUCT. The tree must then split by secrets, so that each node has one prior.
struct ChosenSelection {
  Bandit bandit;
  float rave;
  Evaluator* policy;  // null without `prior`
  PriorStore* priors;
  int searcher;

  bool keeps_notes() const { return rave > 0 || bandit.keeps_notes(); }
  Pick choose(Tree& tree, std::uint32_t parent, std::uint64_t legal, Rng& rng) const;
  Pick choose(Tree& tree, std::uint32_t parent, const TracedState& world, std::uint64_t legal,
              Rng& rng) const;
  void learn(Tree& tree, std::uint32_t parent, const Pick& pick, float reward) const;
};

ChosenSelection chosen_selection(const Decision& decision, const SearchOptions& options, Evaluator* evaluator,
                                 PriorStore& priors);

// For `root=select`. Make it on the thread that will use it first. All that it is given must outlive it.
struct ThreadParts {
  ThreadParts(const Decision& decision, const SearchOptions& options, std::span<const WeightedWorld> list,
              Rng& rng, const Poll& poll);

  std::shared_ptr<Evaluator> evaluator;
  WorldSource source;
  TracedGame game;
  ChosenRollout rollout;
  PriorStore priors;
  TreeOptions<ChosenSelection> tree;
};

}  // namespace pinochle
