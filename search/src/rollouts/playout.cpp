#include "rollouts/playout.hpp"

namespace pinochle {
namespace {

struct Picker {
  Dice dice;
  Actions pick(Actions legal) { return detail::nth_bit_alone(legal, dice.roll(count_bits(legal))); }
};

auto dice_from(Rng& rng) {
  return [word = rng.next() | 1]() mutable { return Picker{Dice((word *= kLuckMultiplier) >> 32)}; };
}

}  // namespace

[[gnu::flatten]] int play_out_randomly(State& state, const Rules& rules, Rng& rng, int until) {
  return play_out(state, rules, dice_from(rng), until);
}

void list_random_actions(State state, const Rules& rules, Rng& rng, int until, std::vector<Action>& actions) {
  struct Listing {
    Picker picker;
    std::vector<Action>* taken;
    Actions pick(Actions legal) {
      return bit_of(taken->emplace_back(action_with_id(std::countr_zero(picker.pick(legal)))));
    }
  };
  actions.clear();
  play_out(state, rules, [&, dice = dice_from(rng)]() mutable { return Listing{dice(), &actions}; }, until);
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
