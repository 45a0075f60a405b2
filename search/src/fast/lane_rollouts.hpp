// Random and greedy rollouts in vector lanes, and the shared worlds of a flat search there.
#pragma once

#include <memory>
#include <span>

#include "pinochle/sampler.hpp"
#include "rollouts/rollouts.hpp"

namespace pinochle {

// Also a batch rollout, which runs in the lanes if they know the rules.
class LaneRollouts : public Rollouts {
 public:
  using Rollouts::operator();
  using Rollouts::Rollouts;

  void operator()(std::span<State> states, std::span<Outcome> outcomes, Rng& rng) const;

  bool runs_in_lanes() const;
};

// What SharedWorlds does at a depth of 1, for uniform worlds. The rollouts must `runs_in_lanes()`.
class LaneWorlds {
 public:
  LaneWorlds(const Position& position, const LaneRollouts& rollouts);
  LaneWorlds(const LaneWorlds&) = delete;
  LaneWorlds& operator=(const LaneWorlds&) = delete;
  ~LaneWorlds();

  int deal(int wanted, Rng& rng);
  static double weight(int /*world*/) { return 1; }
  void play(int action, std::span<Outcome> outcomes, Rng& rng);

 private:
  struct Groups;

  Sampler sampler_;
  const Rollouts& rollouts_;
  std::unique_ptr<Groups> groups_;
};

}  // namespace pinochle
