#include "agents/decision.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

#include "agents/deal_memory.hpp"
#include "networks/choice.hpp"
#include "pinochle/sampler.hpp"

namespace pinochle {
namespace {

// The root rule's. Without one it is even over the best actions if the values are exact, and else the
// visits'.
std::array<float, kActions> policy_of(const SearchResult& result, Actions allowed) {
  constexpr double kRoundingError = 1e-6;
  const int best = result.best();
  const bool is_given = std::ranges::max(result.policy) > 0;
  const auto weight = [&](int id) -> double {
    if (is_given) return result.policy[id];
    if (!result.exact) return static_cast<double>(result.visits[id]);
    return std::abs(result.rewards[id].mean() - result.rewards[best].mean()) < kRoundingError ? 1 : 0;
  };
  double sum = 0;
  for (const int id : BitsOf(allowed)) sum += weight(id);
  std::array<float, kActions> policy{};
  for (const int id : BitsOf(allowed))
    policy[id] = static_cast<float>(sum > 0 ? weight(id) / sum : id == best);
  return policy;
}

}  // namespace

void check_turn(const View& view) {
  if (view.position.table.is_over()) throw std::invalid_argument("the deal is over");
  if (!view.position.is_my_turn()) {
    throw std::invalid_argument("this is player " + std::to_string(view.position.seat) +
                                "'s view, and it is not their turn");
  }
}

void check_fit(std::span<const Deal> worlds, const View& view) {
  for (std::size_t world = 0; world < worlds.size(); ++world) {
    const View seen = worlds[world].view(view.position.seat);
    if (view.is_typed() ? seen.position != view.position : seen != view)
      throw std::invalid_argument("world " + std::to_string(world) + " does not fit the view");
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

Evidence Decision::evidence(Evaluator* evaluator, const Poll& poll) const {
  return {view, position, evaluator, poll, opponent, &turn.memory.particles};
}

std::optional<Action> win_on_the_spot(const Position& position, const Rules& rules, Actions actions) {
  const State state = Sampler(position).known();
  for (const int id : BitsOf(actions)) {
    State next = state;
    next.apply(action_with_id(id), rules);
    if (next.table.winner == state.player()) return action_with_id(id);
  }
  return {};
}

Analysis analysis_of(const SearchResult& result, const Decision& decision) {
  const PinochleGame& game = decision.game;
  Analysis analysis{best_of(result), {}, result.iterations, result.moves, result.nodes, result.depth};
  analysis.policy = policy_of(result, decision.allowed);
  analysis.margin = game.objective() == Objective::kPoints ? margin_of(decision.view) : 0;
  for (const int id : BitsOf(decision.allowed)) {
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
