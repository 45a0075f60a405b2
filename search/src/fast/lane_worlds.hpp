// A batch of shared worlds in vector lanes, from dealing them to backing up their results.
#pragma once

#include <memory>
#include <span>

#include "pinochle/search/stepwise.hpp"
#include "rollouts/rollouts.hpp"

namespace pinochle {

class LaneWorlds {
 public:
  // The worlds that descend before any of them is backed up. It is the same on every processor.
  static constexpr int kTogether = 32;

  struct Plan {
    const Position& position;            // if its playoff is solved, it must lie before that
    std::span<const Rollouts> rollouts;  // for each thread: random, greedy, or learning
    TreeOptions<> tree = {.depth = 1};   // for each root action
    bool pairs_draws = false;
  };
  static std::unique_ptr<LaneWorlds> make(const Plan& plan);
  virtual ~LaneWorlds() = default;

  // Each replaces the batch. The rollouts learn from the last one first.
  virtual void deal_uniformly(int count, Rng& rng) = 0;
  virtual void take(std::span<const State> worlds) = 0;

  // Takes the action in the worlds from `first` on, which is a multiple of kTogether, and plays them out.
  // Threads may do that at the same time, but for the same action only if there is no tree.
  virtual void play(int action, int first, std::span<Outcome> outcomes, std::uint64_t luck, int thread) = 0;

  // Of the tree below an action: its nodes, and its longest descent.
  virtual std::pair<std::int64_t, int> size_below(int action) const = 0;
};

}  // namespace pinochle
