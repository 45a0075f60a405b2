#include "agents/policy_player.hpp"

#include "agents/parts/rounds.hpp"
#include "agents/searcher.hpp"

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
  return way_to_win(Sampler(position).known(), rules, allowed);
}

}  // namespace

Options PolicyPlayer::options() {
  Options all;
  add_solver(all);
  add_weights_and_habits(all);
  return all;
}

Action PolicyPlayer::choose(const Turn& turn, Actions allowed) const {
  const View& view = turn.view;
  if (view.position.table.in_playoff()) return greedy_action(view.position, view.rules);
  if (const std::optional<Action> win = sure_win(turn, allowed)) return *win;
  const Trail trail(view.history);
  return likeliest(logits_at(*thread_evaluator(turn.model, view.rules), {view.position, &trail}), allowed);
}

SearchResult PolicyPlayer::search(const Decision& decision) const {
  constexpr int kWorlds = 128;
  const SearchOptions options = SearchOptions{.iterations = kWorlds * count_bits(decision.allowed),
                                              .worlds = {.enumerate = true},
                                              .root = RootChoice::kHalving,
                                              .depth = 1,
                                              .rollouts = {.policy = RolloutPolicy::kPolicy},
                                              .guidance = {.value = true, .horizon = 5}}
                                    .at(decision);
  const Budget budget = {options.iterations, 0, decision.turn.poll};
  Halving all_alike({.halves = false});
  SearchTeam team(decision, 1);
  SearchResult result = search_in_rounds(decision, options, listed_worlds(decision, options, team.evidence()),
                                         all_alike, team, Timer(budget));
  result.choice = id_of(choose(decision.turn, decision.allowed));
  return result;
}

}  // namespace pinochle
