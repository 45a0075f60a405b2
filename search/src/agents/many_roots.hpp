// Decisions that wait to be searched side by side, each with a seed of its own.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "pinochle/search/agent.hpp"

namespace pinochle {

class ManyRoots {
 public:
  static bool suits(const Agent& agent);
  // For an agent that suits: whether it has to search, and so gains from company.
  static bool searches(const Agent& agent, const View& view);
  // What `agent.with_seed(seed).act(view)` gives for each.
  static std::vector<Action> act(const Agent& agent, std::span<const View> views,
                                 std::span<const std::uint64_t> seeds, const Poll& poll);
};

}  // namespace pinochle
