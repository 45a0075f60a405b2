// Values a Pinochle world by playing it out, at random or by rules of thumb.
#pragma once

#include <cstdint>

#include "pinochle/search/budget.hpp"
#include "pinochle/search/pinochle_game.hpp"
#include "rollouts/greedy.hpp"

namespace pinochle {

enum class RolloutPolicy : std::uint8_t { kRandom, kGreedy, kPolicy, kMast, kNast, kEpic };

struct RolloutOptions {
  RolloutPolicy policy = RolloutPolicy::kRandom;  // Rollouts takes any but kRandom to mean kGreedy
  bool solve = false;                             // the playoff, exactly
  int repeats = 1;  // a batch in vector lanes plays each state so many times, and gives the mean
  // For the match: how far off a rollout's final lead may be, in points. A narrow win then counts for less
  // than a wide one, which tells actions apart in fewer rollouts.
  float doubt = 0;
  double epsilon = 0.4;  // the share of random choices in a rollout that learns

  bool learns() const { return policy >= RolloutPolicy::kMast; }
  bool uses_chance() const { return policy == RolloutPolicy::kRandom || learns(); }
};

// A rollout for PinochleGame.
class Rollouts {
 public:
  Rollouts(const PinochleGame& game, Suit trump, const RolloutOptions& options, Poll poll = nullptr);

  Outcome operator()(State& state, Rng& rng) const;

  // Plays until trick `until` is due, and gives the number of actions.
  int play(State& state, Rng& rng, int until) const;
  // The reward of a deal that is over, or else of its solved playoff. `guess` is of player 0's margin there.
  float finish(const State& state, float guess = 0) const;
  float played_out(const Table& table) const;

  const PinochleGame& game() const { return game_; }
  const RolloutOptions& options() const { return options_; }
  const Greedy& greedy() const { return greedy_; }

 private:
  const PinochleGame& game_;
  RolloutOptions options_;
  Poll poll_;
  Greedy greedy_;
};

}  // namespace pinochle
