// Exact play once both hands are known.
#include <bit>

#include "agents/decision.hpp"
#include "pinochle/sampler.hpp"
#include "solver/endgame.hpp"
#include "solver/race.hpp"

namespace pinochle {
namespace {

// If this deal must end the match, the cards that win it. The most points need not be among them.
std::optional<Faces> race_winners(const Decision& decision, const State& state) {
  if (decision.game.objective() != Objective::kMatch) return {};
  return winning_cards(state, decision.game.rules());
}

Action best_card(const Decision& decision, const State& state, Faces winners) {
  const Card most_points = thread_solver(decision.game.rules()).best(playoff_of(state));
  return play_of(winners == 0 || (winners & most_points.bit()) != 0 ? most_points
                                                                    : Card(std::countr_zero(winners)));
}

}  // namespace

Action best_playoff_card(const Decision& decision) {
  const State state = Sampler(decision.position).known();
  return best_card(decision, state, race_winners(decision, state).value_or(0));
}

SearchResult solve_playoff(const Decision& decision) {
  const PinochleGame& game = decision.game;
  const State state = Sampler(decision.position).known();
  const std::optional<Faces> winners = race_winners(decision, state);
  SearchResult result;
  result.choice = id_of(best_card(decision, state, winners.value_or(0)));
  for (const int id : BitsOf(game.legal(state))) {
    State next = state;
    game.apply(next, id);
    Table end = solved_table(thread_solver(game.rules()), next, game.rules());
    if (winners) end.winner = static_cast<std::uint8_t>(state.player() ^ (~*winners >> id & 1));
    result.count(id, reward_for(state.player(), game.reward(end)));
  }
  result.exact = true;
  result.depth = state.hands[0].held.size() + state.hands[1].held.size();
  return result;
}

}  // namespace pinochle
