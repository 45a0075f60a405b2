#include "agents/intuitive.hpp"

#include "agents/flat_searcher.hpp"
#include "networks/weights.hpp"

namespace pinochle {
namespace {

// The first of some actions that win the match before anyone draws: an exchange and then a run, say.
std::optional<Action> way_to_win(const State& state, const Rules& rules, Actions actions) {
  std::optional<Action> longer;
  for (const int id : BitsOf(actions)) {
    const Action action = action_with_id(id);
    State next = state;
    next.apply(action, rules);
    if (next.table.winner == state.player()) return action;
    const bool goes_on = !is_play(action) && !rules.leads_to_draw(action);
    if (!longer && goes_on && way_to_win(next, rules, next.legal(rules))) longer = action;
  }
  return longer;
}

std::optional<Action> sure_win(const Turn& turn, Actions allowed) {
  const Position& position = turn.view.position;
  const Rules& rules = turn.view.rules;
  const int best_meld = position.table.phase == Phase::kMeld
                            ? std::ranges::max(rules.declaration_points(position.table.trump))
                            : 0;
  const int trick = rules.counting == Counting::kRunning ? 2 * std::ranges::max(rules.card_points) : 0;
  if (position.table.scores[position.seat] + best_meld + trick + 2 * rules.dix < rules.target) return {};
  // Files of version 1 play as they always have, so that their stored tournaments go on with the same agent.
  if (const auto* weights = dynamic_cast<const Weights*>(turn.model.get());
      weights != nullptr && weights->version == 1)
    return {};
  return way_to_win(Sampler(position).known(), rules, allowed);
}

}  // namespace

Options IntuitivePlayer::options() {
  Options all;
  add_solver(all);
  add_weights_and_habits(all);
  return all;
}

Action IntuitivePlayer::choose(const Turn& turn, Actions allowed) const {
  const View& view = turn.view;
  if (view.position.table.in_playoff()) return greedy_action(view.position, view.rules);
  if (const std::optional<Action> win = sure_win(turn, allowed)) return *win;
  const Trail trail(view.history);
  return likeliest(logits_at(*thread_evaluator(turn.model, view.rules), {view.position, &trail}), allowed);
}

Verdict IntuitivePlayer::search(const Decision& decision) const {
  constexpr int kWorlds = 128;
  const SearchOptions options{.iterations = kWorlds * count_bits(decision.view.legal()),
                              .worlds = {.enumerate = true},
                              .rollouts = {.policy = RolloutPolicy::kPolicy},
                              .guidance = {.value = true, .horizon = 5}};
  return {flat_search(decision, options).result, choose(decision.turn, decision.allowed)};
}

}  // namespace pinochle
