// Root actions compared in shared worlds, so that the luck of the deal cancels in their differences.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "pinochle/search/result.hpp"

namespace pinochle {

// All rewards are the searcher's.
class Comparison {
 public:
  // Give `all_worlds` if there are only so many, each is played once, and the rollouts have no chance in
  // them. An action that has met them all then has no sampling error.
  explicit Comparison(std::uint64_t actions, std::int64_t all_worlds = 0);

  // Each action that was `tried` has met the same worlds, which have these weights. The rewards are the
  // lowest action's in each world, then the next action's, and so on.
  void add(std::uint64_t tried, std::span<const float> rewards, std::span<const double> weights);
  void add(const Comparison& other);

  std::uint64_t actions() const { return actions_; }
  std::int64_t iterations() const { return totals.iterations; }
  std::int64_t visits(int action) const { return totals.visits[action]; }
  bool is_exact(int action) const { return all_worlds_ > 0 && visits(action) == all_worlds_; }
  // The paired differences: one action's reward less the other's, in each world that both have met.
  Tally gain(int action, int over) const;

  // Actions that were dropped early met fewer worlds, which may have been lucky ones. So each mean here is
  // that of `best` plus the action's gain over it.
  SearchResult result(int best) const;

  // Each action's rewards as they came. Whoever plays the worlds adds the moves, the nodes and the depth.
  SearchResult totals;

 private:
  std::size_t place_of(int higher, int lower) const;

  std::uint64_t actions_;
  std::int64_t all_worlds_;
  std::vector<Tally> gains_;  // of the higher action of each pair over the lower
};

inline Comparison::Comparison(std::uint64_t actions, std::int64_t all_worlds)
    : actions_(actions),
      all_worlds_(all_worlds),
      gains_(static_cast<std::size_t>(count_bits(actions)) * count_bits(actions)) {}

inline std::size_t Comparison::place_of(int higher, int lower) const {
  const auto rank = [this](int action) { return count_bits(actions_ & ((std::uint64_t{1} << action) - 1)); };
  return static_cast<std::size_t>(rank(higher)) * count_bits(actions_) + rank(lower);
}

inline void Comparison::add(std::uint64_t tried, std::span<const float> rewards,
                            std::span<const double> weights) {
  const std::size_t worlds = weights.size();
  std::array<Tally, kMostActions> own;
  std::size_t row = 0;
  for (const int action : BitsOf(tried)) {
    for (std::size_t world = 0; world < worlds; ++world)
      own[row].add(rewards[row * worlds + world], weights[world]);
    totals.rewards[action].add(own[row]);
    totals.visits[action] += std::ssize(weights);
    std::size_t other = 0;
    for (const int lower : BitsOf(tried & ((std::uint64_t{1} << action) - 1))) {
      Tally gain = {own[row].weight, own[row].sum - own[other].sum, 0, own[row].squared_weights};
      for (std::size_t world = 0; world < worlds; ++world) {
        const double difference = rewards[row * worlds + world] - rewards[other * worlds + world];
        gain.squares += weights[world] * difference * difference;
      }
      gains_[place_of(action, lower)].add(gain);
      ++other;
    }
    ++row;
  }
  totals.iterations += std::ssize(rewards);
}

inline void Comparison::add(const Comparison& other) {
  totals.add(other.totals);
  for (std::size_t pair = 0; pair < gains_.size(); ++pair) gains_[pair].add(other.gains_[pair]);
}

inline Tally Comparison::gain(int action, int over) const {
  Tally gain = gains_[place_of(std::max(action, over), std::min(action, over))];
  if (action < over) gain.sum = -gain.sum;
  return gain;
}

inline SearchResult Comparison::result(int best) const {
  SearchResult result = totals;
  result.choice = best;
  result.exact = true;
  for (const int action : BitsOf(actions_)) {
    result.exact = result.exact && is_exact(action);
    const Tally paired = gain(action, best);
    Tally& rewards = result.rewards[action];
    if (paired.weight > 0) rewards.shift(totals.rewards[best].mean() + paired.mean() - rewards.mean());
  }
  return result;
}

}  // namespace pinochle
