#include "agents/search_options.hpp"

#include <algorithm>
#include <stdexcept>

namespace pinochle {

SearchOptions SearchOptions::strongest() {
  return {.iterations = 0,
          .worlds = {.enumerate = true, .inference = true, .particles = 12},
          .root = RootChoice::kHalving,
          .prior = true,
          .depth = 1,
          .rollouts = {.policy = RolloutPolicy::kPolicy},
          .guidance = {.value = true, .horizon = 5}};
}

void SearchOptions::check() const {
  const auto refuse_if = [](bool clashes, const char* reason) {
    if (clashes) throw std::invalid_argument(reason);
  };
  refuse_if(prior && selection != Selection::kUcb1 && selection != Selection::kPuct,
            "prior=on selects by PUCT, so it takes no other selection");
  refuse_if(rave > 0 && (selection != Selection::kUcb1 || prior),
            "rave is a form of UCB1, so it takes no other selection and no prior");
  refuse_if(rave > 0 && (guidance.value || rollouts.policy == RolloutPolicy::kPolicy),
            "rave goes with neither value=on nor rollout=policy");
  refuse_if(rollouts.learns() && guidance.value,
            "a rollout that learns plays to the end, so it takes no value=on");
  refuse_if(rollouts.learns() && rollouts.solve,
            "a rollout that learns plays its own playoff, which pimc solves");
}

SearchOptions SearchOptions::at(const Decision& decision) const {
  // Both are in points, and are round figures rather than fitted ones. A player scores about 200 in a deal.
  constexpr float kDoubtBeforePlayoff = 40;
  constexpr int kReach = 200;
  const Table& table = decision.position.table;
  SearchOptions options = *this;
  if (table.in_playoff() && playoff_expand > 0) {
    options.root = RootChoice::kSelect;
    options.expand = playoff_expand;
    options.depth = kAnyDepth;
  }
  // After trick 12 the playoff network knows better than a young tree, and without one each world is played
  // once.
  if (table.trick == kStockTricks - 1 && guidance.value && root != RootChoice::kSelect) options.depth = 1;
  // Only under `root=select` has each thread worlds of its own.
  const int sources = options.root == RootChoice::kSelect ? threads : 1;
  options.worlds.effort = {iterations / sources + (iterations > 0 ? 1 : 0), ms};
  if (rollouts.policy != RolloutPolicy::kRandom) options.rollouts.repeats = 1;
  options.rollouts.doubt = table.in_playoff() ? 0 : kDoubtBeforePlayoff;
  // The value network knows nothing of the target, so within its reach a rollout goes on to the playoff.
  // And there a card that loses many points, which the policy ranks last, can be the one that wins.
  if (std::ranges::max(table.scores) + kReach > decision.game.rules().target) {
    options.guidance.horizon = kStockTricks;
    if (root == RootChoice::kHalving && considered == 0) options.considered = kActions;
  }
  options.guidance.opponent = decision.opponent;
  if (options.root != RootChoice::kSelect)
    options.guidance.paired_from = table.trick + (table.phase == Phase::kMeld ? 1 : 0);
  return options;
}

}  // namespace pinochle
