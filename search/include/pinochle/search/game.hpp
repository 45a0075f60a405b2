// What the searches ask of a game, and of the parts that a user may replace.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <span>

#include "pinochle/random.hpp"

namespace pinochle {

inline constexpr int kMostActions = 64;

// A two-player zero-sum game whose actions are the numbers 0 to 63. Chance lies in the hidden part of
// the State, so `apply` is deterministic.
template <class G>
concept Game =
    std::copyable<typename G::State> && requires(const G& game, typename G::State& state, int action) {
      { game.player(state) } -> std::convertible_to<int>;           // 0 or 1
      { game.legal(state) } -> std::convertible_to<std::uint64_t>;  // one bit an action; none once it is over
      game.apply(state, action);
      { game.reward(state) } -> std::convertible_to<float>;  // at the end, for player 0; of the order of 1
    };

// Gives a state that the searching player cannot tell from the real one.
template <class S, class G>
concept SamplerFor = requires(S& sampler, Rng& rng) {
  { sampler(rng) } -> std::convertible_to<typename G::State>;
};

// The first few actions of a rollout, which only RAVE reads.
class FirstActions {
 public:
  static constexpr int kMost = 7;

  void add(int player, int action) {
    if (size_ < kMost) steps_[size_++] = static_cast<std::uint8_t>(action << 1 | player);
  }
  // One bit an action.
  std::uint64_t of(int player) const {
    std::uint64_t actions = 0;
    for (int i = 0; i < size_; ++i) actions |= std::uint64_t{(steps_[i] & 1) == player} << (steps_[i] >> 1);
    return actions;
  }

 private:
  std::array<std::uint8_t, kMost> steps_{};
  std::uint8_t size_ = 0;
};

struct Outcome {
  float reward = 0;  // for player 0
  int moves = 0;     // simulated on the way
  FirstActions opening = {};
};

// Values a state, and may use it up.
template <class R, class G>
concept RolloutFor = requires(R& rollout, typename G::State& state, Rng& rng) {
  { rollout(state, rng) } -> std::convertible_to<Outcome>;
};

// Values many states in one call.
template <class R, class G>
concept BatchRolloutFor = requires(R& rollout, std::span<typename G::State> states,
                                   std::span<Outcome> outcomes, Rng& rng) { rollout(states, outcomes, rng); };

// A rollout that asks `policy(state, legal, rng)` for each action.
template <Game G, class Policy>
auto rollout_by(const G& game, Policy policy) {
  return [&game, policy](typename G::State& state, Rng& rng) {
    Outcome outcome;
    for (std::uint64_t legal = game.legal(state); legal != 0; legal = game.legal(state), ++outcome.moves) {
      const int action = policy(state, legal, rng);
      outcome.opening.add(game.player(state), action);
      game.apply(state, action);
    }
    outcome.reward = static_cast<float>(game.reward(state));
    return outcome;
  };
}

template <Game G>
auto random_rollout(const G& game) {
  return rollout_by(game,
                    [](const typename G::State&, std::uint64_t legal, Rng& rng) { return rng.pick(legal); });
}

// Runs either kind of rollout on many states.
template <Game G, class Rollout>
void roll_out(Rollout& rollout, std::span<typename G::State> states, std::span<Outcome> outcomes, Rng& rng) {
  if constexpr (BatchRolloutFor<Rollout, G>) {
    rollout(states, outcomes, rng);
  } else {
    for (std::size_t i = 0; i < states.size(); ++i) outcomes[i] = rollout(states[i], rng);
  }
}

// Gives each state luck of its own, which is then the same however much of theirs the others have used.
template <Game G, RolloutFor<G> Rollout>
void roll_out_apart(Rollout& rollout, std::span<typename G::State> states, std::span<Outcome> outcomes,
                    Rng& rng) {
  for (std::size_t i = 0; i < states.size(); ++i) {
    Rng own(rng.next());
    outcomes[i] = rollout(states[i], own);
  }
}

constexpr float reward_for(int player, float reward) { return reward * static_cast<float>(1 - 2 * player); }

}  // namespace pinochle
