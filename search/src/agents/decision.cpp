#include "agents/decision.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

#include "networks/choice.hpp"
#include "pinochle/sampler.hpp"

namespace pinochle {

void check_turn(const View& view) {
  if (view.position.table.is_over()) throw std::invalid_argument("the deal is over");
  if (!view.position.is_my_turn()) {
    throw std::invalid_argument("this is player " + std::to_string(view.position.seat) +
                                "'s view, and it is not their turn");
  }
}

Decision::Decision(const Turn& given, Objective objective, Actions choices, bool all_values)
    : turn(given),
      view(given.view),
      seed(given.seed()),
      allowed(choices),
      wants_values(all_values),
      game(view.rules, objective),
      position(view.position),
      trail(view.history) {
  game.rebase(position.table, view.start_scores);
}

std::shared_ptr<Evaluator> Decision::evaluator() const { return thread_evaluator(turn.model, game.rules()); }

std::optional<Action> win_on_the_spot(const Position& position, const Rules& rules, Actions actions) {
  const State state = Sampler(position).known();
  for (const int id : BitsOf(actions)) {
    State next = state;
    next.apply(action_with_id(id), rules);
    if (next.table.winner == state.player()) return action_with_id(id);
  }
  return {};
}

Analysis analysis_of(const SearchResult& result, const PinochleGame& game, Actions shown) {
  Analysis analysis{best_of(result), {}, result.iterations, result.moves, result.nodes, result.depth};
  for (const int id : BitsOf(shown)) {
    const Tally& rewards = result.rewards[id];
    const double value = game.shown(rewards.mean());
    // A value that comes from paired differences can overshoot.
    const bool is_chance = game.objective() == Objective::kMatch && !std::isnan(value);
    analysis.actions.push_back({action_with_id(id), is_chance ? std::clamp(value, 0.0, 1.0) : value,
                                result.exact ? 0 : rewards.error() * game.scale(), result.visits[id]});
  }
  std::ranges::stable_sort(analysis.actions, std::greater(), [&](const ActionValue& one) {
    return std::tuple(one.action == analysis.best, one.visits > 0, one.visits > 0 ? one.value : 0);
  });
  return analysis;
}

}  // namespace pinochle
