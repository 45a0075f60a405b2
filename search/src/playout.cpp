#include "pinochle/search/playout.hpp"

namespace pinochle {

[[gnu::flatten]] int play_out_randomly(State& state, const Rules& rules, Rng& rng, int until) {
  // One multiplication a trick is luck enough for so short a stream. The multiplier is Steele and Vigna's.
  const auto dice = [word = rng.next() | 1]() mutable { return Dice((word *= 0xF1357AEA2E62A9C5) >> 32); };
  return play_out(state, rules, dice, until);
}

int play_out_greedily(State& state, const Rules& rules, const Greedy& greedy, int until) {
  int moves = 0;
  for (Cards gone = state.gone(); !state.is_over() && state.table.trick < until; ++moves) {
    const Action action = greedy.act(state.position(state.player(), gone));
    if (is_play(action)) gone.add(card_of(action));
    state.apply(action, rules);
  }
  return moves;
}

}  // namespace pinochle
