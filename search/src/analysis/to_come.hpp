// The margin to come in given worlds, by rollouts or by the value network.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "pinochle/deal.hpp"
#include "pinochle/search/evaluator.hpp"
#include "rollouts/rollouts.hpp"

namespace pinochle {

struct RolloutPlan {
  // With a model, its policy plays the stock phase, and this plays the playoff.
  RolloutOptions options;
  std::shared_ptr<const Model> model;
};

// Worlds under the same rules. Each result is for the player to act, and is zero where the deal is over.
struct Slice {
  static constexpr std::size_t kLongest = 256;  // so that it stays in the cache

  const Rules& rules;
  std::span<const TracedState> worlds;

  // Adds each rollout's actions to `moves`.
  void roll_out(const RolloutPlan& plan, std::span<const std::uint32_t> luck, std::span<float> to_come,
                std::span<int> moves, const Poll& poll) const;
  // By the solver where the playoff has begun.
  void value(const std::shared_ptr<const Model>& model, std::span<float> to_come, const Poll& poll) const;
};

// Calls `work(first, count)` for rows that can make a slice.
template <class RulesOf, class Work>
void in_slices_by_rules(std::size_t size, RulesOf rules_of, const Poll& poll, Work work) {
  for (std::size_t first = 0, end = 0; first < size; first = end) {
    if (poll) poll();
    const Rules& rules = rules_of(first);
    const std::size_t limit = std::min(size, first + Slice::kLongest);
    while (end < limit && (&rules_of(end) == &rules || rules_of(end) == rules)) ++end;
    work(first, end - first);
  }
}

// A row for each deal, with a column for each action, or without any one for the deal as it stands. A row's
// luck depends on the seed and its number alone. Throws std::invalid_argument for an illegal action.
void roll_out_deals(std::span<const Deal> deals, std::span<const Action> actions, const RolloutPlan& plan,
                    std::uint64_t seed, std::span<float> to_come, const Poll& poll);

}  // namespace pinochle
