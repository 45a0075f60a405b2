#include "agents/parts/rounds.hpp"

#include <algorithm>
#include <memory>
#include <vector>

#include "agents/parts/scalar_worlds.hpp"
#include "fast/lane_worlds.hpp"
#include "pinochle/search/flat.hpp"

namespace pinochle {
namespace {

bool lanes_know(const Decision& decision, const SearchOptions& options) {
  const bool plain_tree =
      options.selection == Selection::kUcb1 && options.rave == 0 && !options.prior && !options.rollouts.solve;
  return (options.depth == 1 || plain_tree) && options.rollouts.policy != RolloutPolicy::kPolicy &&
         !options.guidance.value && options.rollouts.repeats == 1 && options.batch <= LaneWorlds::kTogether &&
         !(options.rollouts.solve && decision.position.table.in_playoff());
}

// The worlds of `play_round`, for a team. How a batch is cut into tasks does not depend on the number of
// threads, and no task sees another's results. So any team finds what one thread does.
class TeamWorlds {
 public:
  TeamWorlds(const Decision& decision, const SearchOptions& options, std::span<const WeightedWorld> list,
             SearchTeam& team, Rng& rng)
      : options_(options), team_(team), source_(team.evidence(), options.worlds, list, rng) {
    if (!lanes_know(decision, options)) {
      scalar_ = std::make_unique<ScalarWorlds>(decision, options, team, rng);
      together_ = std::max(options.batch, kWorldsAtATime);
      return;
    }
    for (int thread = 0; thread < team.size(); ++thread)
      rollouts_.emplace_back(decision.game, decision.position.table.trump, options.rollouts,
                             team.poll(thread));
    const auto tree =
        options.tree(Ucb1{static_cast<float>(options.exploration)}, count_bits(decision.allowed));
    lanes_ = LaneWorlds::make(
        {decision.position, rollouts_, tree, options.rollouts.learns() && pairs_draws(decision, options)});
  }

  int most_worlds() const { return kTasksAnAction * together_; }

  int deal(int wanted, Rng& rng) {
    // Rollouts learn between batches, so those stay small until there is little left to learn.
    if (options_.rollouts.learns())
      wanted = std::min(wanted,
                        static_cast<int>(std::clamp<std::int64_t>(dealt_ / 64, 1, kTasksAnAction * 2)) * 16);
    dealt_ += wanted;
    weights_.clear();
    if (lanes_ && source_.is_uniform()) {
      lanes_->deal_uniformly(wanted, rng);
      return wanted;
    }
    states_.clear();
    for (const WeightedWorld* world = nullptr;
         std::ssize(states_) < wanted &&
         (world = source_.next(plays_each_world_once(options_), rng)) != nullptr;) {
      states_.push_back(world->state);
      weights_.push_back(world->weight);
    }
    lanes_ ? lanes_->take(states_) : scalar_->take(states_);
    return static_cast<int>(states_.size());
  }

  double weight(int world) const { return weights_.empty() ? 1 : weights_[world]; }

  void play_all(Actions actions, std::span<Outcome> outcomes, std::uint64_t luck) {
    const int worlds = static_cast<int>(outcomes.size()) / count_bits(actions);
    // Only one thread at a time can grow an action's tree.
    const int each = options_.depth == 1 ? together_ : worlds;
    const int parts = (worlds + each - 1) / each;
    const auto play = [&](int task, int thread) {
      const int action = nth_bit(actions, task / parts);
      const int start = task % parts * each;
      for (int first = start; first < std::min(start + each, worlds); first += together_) {
        const auto some =
            outcomes.subspan(task / parts * worlds + first, std::min(together_, worlds - first));
        lanes_ ? lanes_->play(action, first, some, luck, thread)
               : scalar_->play(action, first, some, luck, thread);
      }
    };
    const int tasks = parts * count_bits(actions);
    if (scalar_ && options_.rollouts.learns()) {
      for (int task = 0; task < tasks; ++task) play(task, 0);
    } else {
      team_.share(tasks, play);
    }
  }

  void count_trees(Actions actions, SearchResult& result) const {
    result.nodes = options_.depth == 1 ? 0 : 1;
    for (const int action : BitsOf(options_.depth == 1 ? 0 : actions)) {
      const auto [nodes, depth] = lanes_ ? lanes_->size_below(action) : scalar_->size_below(action);
      result.nodes += result.visits[action] > 0 ? 1 + nodes : 0;
      result.depth = std::max(result.depth, 1 + depth);
    }
  }

 private:
  static constexpr int kTasksAnAction = 4;

  const SearchOptions& options_;
  SearchTeam& team_;
  WorldSource source_;
  int together_ = LaneWorlds::kTogether;
  std::int64_t dealt_ = 0;
  std::vector<State> states_;
  std::vector<double> weights_;
  std::vector<Rollouts> rollouts_;  // by thread, for the lanes
  std::unique_ptr<LaneWorlds> lanes_;
  std::unique_ptr<ScalarWorlds> scalar_;
};

}  // namespace

SearchResult search_in_rounds(const Decision& decision, const SearchOptions& options,
                              std::span<const WeightedWorld> list, RootRule& rule, SearchTeam& team,
                              const Timer& timer) {
  Rng rng(derive_seed(decision.seed, 0));
  TeamWorlds worlds(decision, options, list, team, rng);
  Comparison found(decision.allowed, plays_each_world_once(options) ? std::ssize(list) : 0);
  const auto play = [&](Actions actions, const Budget& round) {
    play_round(worlds, decision.position.seat, actions, round, rng, found, worlds.most_worlds());
    worlds.count_trees(decision.allowed, found.totals);
  };
  SearchResult result = run_rounds(rule, found, timer.rest(), play);

  bool all_tried = true;
  for (const int action : BitsOf(decision.allowed)) all_tried = all_tried && found.visits(action) > 0;
  if (!decision.wants_values || all_tried) return result;
  // As much as a round of halving usually has.
  constexpr int kRounds = 3;
  play(decision.allowed,
       Budget{options.iterations, options.ms / kRounds, decision.turn.poll}.part(0, kRounds));
  SearchResult all = found.result(result.best());
  all.policy = result.policy;
  return all;
}

}  // namespace pinochle
