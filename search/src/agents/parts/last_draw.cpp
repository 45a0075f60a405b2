#include "agents/parts/last_draw.hpp"

#include <algorithm>
#include <atomic>
#include <limits>
#include <vector>

#include "agents/parts/root_rules.hpp"

namespace pinochle {

void solve_last_draw(const Decision& decision, const SearchOptions& options,
                     std::span<const WeightedWorld> list, SearchTeam& team, const Timer& timer,
                     SearchResult& result) {
  // Points behind the best estimate: twice the playoff network's usual error.
  constexpr double kWorthSolving = 10;
  // Solved means that differ by less are equal, and the action that was thought better stands.
  constexpr double kRoundingError = 1e-9;
  RolloutOptions solving = options.rollouts;
  solving.solve = true;
  std::vector<GuidedRollouts> rollouts;
  rollouts.reserve(team.size());
  for (int thread = 0; thread < team.size(); ++thread) {
    rollouts.emplace_back(Rollouts(decision.game, decision.position.table.trump, solving, team.poll(thread)),
                          Guidance{.value = true, .horizon = kStockTricks, .opponent = decision.opponent},
                          *team.evaluator(thread));
  }
  const int chosen = result.best();
  const double bar = result.rewards[chosen].mean() - kWorthSolving * reward_of_point(decision);
  std::vector<int> order;
  for (const int action : BitsOf(decision.allowed)) order.push_back(action);
  std::ranges::stable_sort(order, std::greater(), [&](int action) {
    return std::pair(action == chosen, result.rewards[action].mean());
  });
  const auto contenders =
      std::ranges::count_if(order, [&](int action) { return result.rewards[action].mean() >= bar; });
  // An analysis solves the others too, but only to show their values.
  if (!decision.wants_values) order.resize(contenders > 1 ? contenders : 0);
  result.policy = {};  // it went by the estimates
  std::vector<float> found(list.size());
  double top = -std::numeric_limits<double>::infinity();
  for (int place = 0; const int action : order) {
    std::atomic<bool> is_late = false;
    team.share(static_cast<int>(list.size()), [&](int world, int thread) {
      if (timer.is_late()) {
        is_late = true;
        return;
      }
      TracedState state = decision.traced(list[world].state);
      state.apply(action_with_id(action), decision.game.rules());
      Rng unused(0);
      found[world] = reward_for(decision.position.seat, rollouts[thread](state, unused).reward);
    });
    if (is_late) return;
    Tally rewards;
    for (std::size_t world = 0; world < list.size(); ++world) rewards.add(found[world], list[world].weight);
    result.rewards[action] = rewards;
    if (place++ < contenders && rewards.mean() > top + kRoundingError) result.choice = action;
    top = std::max(top, rewards.mean());
  }
}

}  // namespace pinochle
