// Pinochle as the searches see it, with each world's history kept for an evaluator.
#pragma once

#include "pinochle/search/evaluator.hpp"
#include "pinochle/search/pinochle_game.hpp"

namespace pinochle {

struct TracedGame {
  using State = TracedState;

  const PinochleGame& game;

  int player(const State& world) const { return game.player(world.state); }
  Actions legal(const State& world) const { return game.legal(world.state); }
  void apply(State& world, int action) const { world.apply(action_with_id(action), game.rules()); }
  float reward(const State& world) const { return game.reward(world.state); }
  int secret(const State& world, int action, int player) const {
    return game.secret(world.state, action, player);
  }
};

static_assert(Game<TracedGame>);

}  // namespace pinochle
