// Pinochle as the searches see it, in the forms that an evaluator and the generic rollouts need.
#pragma once

#include "pinochle/search/evaluator.hpp"
#include "rollouts/rollouts.hpp"

namespace pinochle {

// Call it when a trick has just been won. Then each player draws the same card whoever the winner is. That is
// as likely a stock, and it keeps rollouts after different root actions closer together.
inline void pair_draws(State& state) {
  const int trick = state.table.trick;
  // The last draw includes the upcard, which all can see.
  if (state.table.phase != Phase::kMeld || state.player() == 0 || trick >= kStockTricks - 1) return;
  const Card first = state.stock.at(2 * trick);
  state.stock.set(2 * trick, state.stock.at(2 * trick + 1));
  state.stock.set(2 * trick + 1, first);
}

// Keeps each world's history.
struct TracedGame {
  using State = TracedState;

  const PinochleGame& game;
  bool pairs_draws = false;

  int player(const State& world) const { return game.player(world.state); }
  Actions legal(const State& world) const { return game.legal(world.state); }
  void apply(State& world, int action) const {
    world.apply(action_with_id(action), game.rules());
    if (pairs_draws && action < kFaces) pair_draws(world.state);
  }
  float reward(const State& world) const { return game.reward(world.state); }
  int secret(const State& world, int action, int player) const {
    return game.secret(world.state, action, player);
  }
};

// For rollouts that go action by action. An episode is a trick before the playoff, a trick in it, or a
// declaration.
struct EpisodicGame {
  using State = pinochle::State;

  const Rollouts& rollouts;  // for the rules and the reward
  bool pairs_draws = false;

  static int player(const State& state) { return state.player(); }
  [[gnu::always_inline]] Actions legal(const State& state) const { return rollouts.game().legal(state); }
  void apply(State& state, int action) const {
    rollouts.game().apply(state, action);
    if (pairs_draws && action < kFaces) pair_draws(state);
  }
  float reward(const State& state) const { return rollouts.played_out(state.table); }

  static int turn(const State& state) {
    return 4 * state.table.trick + 2 * (state.table.phase == Phase::kMeld) + state.player();
  }
  // A declaration shares its number with a lead, as they have no action in common.
  static int episode_positions() { return 2 * (kFaces + 1); }
  static int episode_position(const State& state) {
    return 2 * (state.table.phase == Phase::kReply ? state.table.led.id() : kFaces) +
           state.table.in_playoff();
  }
};

static_assert(Game<TracedGame> && Game<EpisodicGame>);

}  // namespace pinochle
