// What a search found out about the actions at its root.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <utility>

#include "pinochle/search/game.hpp"

namespace pinochle {

using ByAction = std::array<double, kMostActions>;

// A weighted sample of rewards.
struct Tally {
  double weight = 0;
  double sum = 0;
  double squares = 0;
  double squared_weights = 0;

  void add(double reward, double by = 1) {
    weight += by;
    sum += by * reward;
    squares += by * reward * reward;
    squared_weights += by * by;
  }
  void add(const Tally& other) {
    weight += other.weight;
    sum += other.sum;
    squares += other.squares;
    squared_weights += other.squared_weights;
  }
  // Adds this much to every reward.
  void shift(double by) {
    squares += by * (2 * sum + by * weight);
    sum += by * weight;
  }

  double mean() const { return weight > 0 ? sum / weight : std::numeric_limits<double>::quiet_NaN(); }
  // The standard error of the mean, by Kish's effective sample size. One reward gives none.
  double error() const {
    const double size = weight > 0 ? weight * weight / squared_weights : 0;
    if (size <= 1 + 1e-9) return std::numeric_limits<double>::infinity();
    return std::sqrt(std::max(squares / weight - mean() * mean(), 0.0) / (size - 1));
  }
};

struct SearchResult {
  std::array<Tally, kMostActions> rewards;  // for the player who searched
  std::array<std::int64_t, kMostActions> visits{};
  std::int64_t iterations = 0;
  std::int64_t moves = 0;  // simulated, in trees and in rollouts
  std::int64_t nodes = 0;
  int depth = 0;
  bool exact = false;  // every world was played, and without chance: the means have no sampling error
  // Only from a root rule: its action, and its chance for each action.
  std::optional<int> choice = std::nullopt;
  ByAction policy{};

  void count(int action, double reward, double weight = 1) {
    rewards[action].add(reward, weight);
    ++visits[action];
    ++iterations;
  }

  // Adds the other's counts of work, but not its rewards.
  void add_work(const SearchResult& other) {
    iterations += other.iterations;
    moves += other.moves;
    nodes += other.nodes;
    depth = std::max(depth, other.depth);
  }

  void add(const SearchResult& other) {
    add_work(other);
    exact = exact && other.exact;
    for (int action = 0; action < kMostActions; ++action) {
      rewards[action].add(other.rewards[action]);
      visits[action] += other.visits[action];
    }
  }

  // The root rule's choice. Without one, the most visited action, and of those the one with the best mean.
  int best() const {
    if (choice) return *choice;
    const auto merit = [this](int action) { return std::pair(visits[action], rewards[action].mean()); };
    int most = 0;
    for (int action = 1; action < kMostActions; ++action) {
      if (visits[action] > 0 && merit(action) > merit(most)) most = action;
    }
    return most;
  }
};

}  // namespace pinochle
