// Values a Pinochle world by playing it out, at random or by rules of thumb.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "pinochle/sampler.hpp"
#include "pinochle/search/budget.hpp"
#include "pinochle/search/pinochle_game.hpp"
#include "playout/greedy.hpp"

namespace pinochle {

enum class RolloutPolicy : std::uint8_t { kRandom, kGreedy, kPolicy };

struct RolloutOptions {
  RolloutPolicy policy = RolloutPolicy::kRandom;  // kPolicy is for GuidedRollouts, and here means kGreedy
  bool solve = false;                             // the playoff, exactly
  int repeats = 1;  // a batch in vector lanes plays each state so many times, and gives the mean
  // For the match: how far off a rollout's final lead may be, in points. A narrow win then counts for less
  // than a wide one, which tells actions apart in fewer rollouts.
  float doubt = 0;
};

// A rollout and a batch rollout for PinochleGame. A batch runs in vector lanes, if they know the rules.
class Rollouts {
 public:
  Rollouts(const PinochleGame& game, Suit trump, const RolloutOptions& options, Poll poll = nullptr);

  Outcome operator()(State& state, Rng& rng);
  void operator()(std::span<State> states, std::span<Outcome> outcomes, Rng& rng);

  // Plays until trick `until` is due, and gives the number of actions.
  int play(State& state, Rng& rng, int until) const;
  // The reward of a deal that is over, or else of its solved playoff. `guess` is of player 0's margin there.
  float finish(const State& state, float guess = 0);

  bool runs_in_lanes() const;
  const Greedy& greedy() const { return greedy_; }

 private:
  friend class LaneWorlds;

  float played_out(const Table& table) const;
  void play_in_lanes(std::span<const State> states, std::span<Outcome> outcomes, Rng& rng);
  template <class Lanes, class Seeds>
  void run(Lanes& lanes, std::optional<Action> opening, Seeds seeds, std::span<Outcome> outcomes);

  const PinochleGame& game_;
  RolloutOptions options_;
  Poll poll_;
  Greedy greedy_;
};

// Shared worlds for `flat`, sampled and played in vector lanes. The rollouts must `runs_in_lanes()`.
class LaneWorlds {
 public:
  LaneWorlds(const Position& position, Rollouts& rollouts);
  LaneWorlds(const LaneWorlds&) = delete;
  LaneWorlds& operator=(const LaneWorlds&) = delete;
  ~LaneWorlds();

  int deal(int wanted, Rng& rng);
  static double weight(int /*world*/) { return 1; }
  void play(int action, std::span<Outcome> outcomes, Rng& rng);

 private:
  struct Groups;

  Sampler sampler_;
  Rollouts& rollouts_;
  std::unique_ptr<Groups> groups_;
};

}  // namespace pinochle
