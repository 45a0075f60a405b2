#include "rollouts/rollouts.hpp"

#include "rollouts/playout.hpp"
#include "solver/endgame.hpp"

namespace pinochle {

Rollouts::Rollouts(const PinochleGame& game, Suit trump, const RolloutOptions& options, Poll poll)
    : game_(game), options_(options), poll_(std::move(poll)), greedy_(game.rules(), trump) {}

int Rollouts::play(State& state, Rng& rng, int until) const {
  if (options_.policy == RolloutPolicy::kRandom) return play_out_randomly(state, game_.rules(), rng, until);
  return play_out_greedily(state, game_.rules(), greedy_, until);
}

float Rollouts::played_out(const Table& table) const {
  const bool counted = table.trick == kTricks && game_.rules().counting != Counting::kRunning;
  if (options_.doubt == 0 || !counted) return game_.reward(table);
  return game_.reward(table.scores[0], table.scores[1], table.dealer, options_.doubt);
}

float Rollouts::finish(const State& state, float guess) const {
  if (state.is_over()) return played_out(state.table);
  if (poll_) poll_();
  return game_.reward(solved_table(thread_solver(game_.rules()), state, game_.rules(), guess));
}

Outcome Rollouts::operator()(State& state, Rng& rng) const {
  const int moves = play(state, rng, options_.solve ? kStockTricks : kTricks);
  return {finish(state), moves};
}

}  // namespace pinochle
