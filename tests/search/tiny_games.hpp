// Games small enough to be solved by hand. Player 0 starts, and nobody has seen the coin.
#pragma once

#include <cstdint>

#include "pinochle/search/game.hpp"

namespace pinochle::testing {

struct TinyState {
  int coin = 0;
  int first = -1;  // the actions so far
  int second = -1;
};

inline TinyState toss(Rng& rng) { return {rng.below(2)}; }

// The first action either takes a sure reward, or goes on to a second one.
struct TinyGame {
  using State = TinyState;
  static constexpr int kSure = 0;

  static bool is_over(const State& state) { return state.first == kSure || state.second >= 0; }
  static void apply(State& state, int action) { (state.first < 0 ? state.first : state.second) = action; }
};

// Take 0.5, or call the coin for 1 or -1.
struct BlindGuess : TinyGame {
  static constexpr int kGuess = 1;

  static int player(const State& /*state*/) { return 0; }
  static std::uint64_t legal(const State& state) { return is_over(state) ? 0 : 0b11; }
  static float reward(const State& state) {
    if (state.first == kSure) return 0.5F;
    return state.second == state.coin ? 1 : -1;
  }
};

// The same, but a player who turns down the sure reward is shown the coin, as with a card drawn.
struct ShownCoin : BlindGuess {
  static int secret(const State& state, int action, int observer) {
    return state.first < 0 && action == kGuess && observer == 0 ? state.coin : -1;
  }
};

// Pay 0.5, or hide a penny in one of two hands, which the opponent then tries to pick, for 1 or -1. A side
// bet on the coin changes no value, but keeps two deterministic learners from falling into step.
struct HiddenPenny : TinyGame {
  static int player(const State& state) { return state.first < 0 ? 0 : 1; }
  static std::uint64_t legal(const State& state) {
    if (is_over(state)) return 0;
    return state.first < 0 ? 0b111 : 0b110;
  }
  static int seen(const State& state, int action) { return state.first < 0 && action != kSure ? 1 : action; }
  static float reward(const State& state) {
    if (state.first == kSure) return -0.5F;
    return (state.second == state.first ? -1 : 1) + (state.coin == 0 ? -1.0F : 1.0F);
  }
};

// Pay 0.25, or let the opponent reply: with action 0 for nothing, or, if the coin is 1, with a rare action.
struct RareReply : TinyGame {
  static constexpr int kRare = 1;

  float rare_reward = 0;
  bool offers_sure = true;

  static int player(const State& state) { return state.first < 0 ? 0 : 1; }
  std::uint64_t legal(const State& state) const {
    if (is_over(state)) return 0;
    if (state.first < 0) return offers_sure ? 0b11 : 0b10;
    return state.coin == 1 ? 0b11 : 0b01;
  }
  float reward(const State& state) const {
    if (state.first == kSure) return -0.25F;
    return state.second == kRare ? rare_reward : 0;
  }
};

}  // namespace pinochle::testing
