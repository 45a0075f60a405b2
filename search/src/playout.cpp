#include "pinochle/search/playout.hpp"

namespace pinochle {

int play_out_randomly(State& state, const Rules& rules, Rng& rng, int until) {
  // Copies, which the compiler knows that nothing else can change.
  State played = state;
  Rng luck = rng;
  const int moves = play_out(played, rules, [&luck] { return Dice(luck.next32()); }, until);
  state = played;
  rng = luck;
  return moves;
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
