// The ways to value a Pinochle world: who plays it out, how far, and what judges the rest.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "pinochle/learn/evaluator.hpp"
#include "pinochle/sampler.hpp"
#include "pinochle/search/budget.hpp"
#include "pinochle/search/greedy.hpp"
#include "pinochle/search/pinochle_game.hpp"

namespace pinochle {

enum class RolloutPolicy : std::uint8_t { kRandom, kGreedy, kPolicy };

struct RolloutOptions {
  RolloutPolicy policy = RolloutPolicy::kRandom;
  bool solve = false;  // the playoff, exactly
  // With `value`, the networks judge a world after each of `horizon` more tricks, or at the playoff.
  // A horizon of 12 leaves it to the playoff alone.
  bool value = false;
  int horizon = 0;
  const Weights* weights = nullptr;  // needed for kPolicy and for `value`
  int repeats = 1;  // a batch in vector lanes plays each state so many times, and gives the mean
  // For the match: how far off a rollout's final lead may be, in points. A narrow win then counts for less
  // than a wide one, which tells actions apart in fewer rollouts.
  float doubt = 0;
  // For comparing actions in shared worlds: the first trick that they leave undrawn. From there on a player
  // draws the same card whoever wins, which is as likely a stock and keeps the rollouts closer together.
  std::optional<int> paired_from = std::nullopt;
};

// A rollout and a batch rollout for PinochleGame. A batch of random or greedy rollouts runs in vector lanes.
class Rollouts {
 public:
  Rollouts(const PinochleGame& game, Suit trump, const RolloutOptions& options, Poll poll = nullptr);

  Outcome operator()(State& state, Rng& rng);
  void operator()(std::span<State> states, std::span<Outcome> outcomes, Rng& rng);

  bool runs_in_lanes() const { return options_.policy != RolloutPolicy::kPolicy && !options_.value; }

 private:
  friend class LaneWorlds;

  int play(State& state, Rng& rng, int until) const;
  float played_out(const Table& table) const;
  float finish(const State& state, float guess = 0);
  void play_in_lanes(std::span<const State> states, std::span<Outcome> outcomes, Rng& rng);
  void advance(std::span<State> states, int until, Rng& rng);
  void judge(std::span<State> states, float share, std::span<Outcome> outcomes, Rng& rng);
  void play_with_networks(std::span<State> states, std::span<Outcome> outcomes, Rng& rng);
  template <class Lanes, class Seeds>
  void run(Lanes& lanes, std::optional<Action> opening, Seeds seeds, std::span<Outcome> outcomes);

  const PinochleGame& game_;
  RolloutOptions options_;
  Poll poll_;
  Greedy greedy_;
  std::optional<Evaluator> evaluator_;
  std::vector<int> moves_;
  std::vector<float> margins_;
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
