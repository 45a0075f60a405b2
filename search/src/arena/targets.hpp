// Deals that an agent plays against itself, as rows for a learner.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "pinochle/search/agent.hpp"

namespace pinochle {

class Targets {
 public:
  struct Plan {
    Agent agent;
    Rules rules;
    std::uint64_t seed = 0;
    std::int64_t first = 0;  // the number of the first deal, which with the seed decides all of its luck
    int deals = 0;
    int threads = 1;
  };

  // A row for each action, from the side of the player who took it.
  struct Columns {
    std::span<std::int16_t> observations;
    std::span<std::int8_t> events;
    std::span<bool> legal;
    std::span<std::int16_t> hidden;
    std::span<std::int64_t> actions;
    std::span<float> policy;
    std::span<float> values;
    std::span<float> to_come;
    std::span<std::int8_t> players;
    std::span<std::int64_t> deals;
  };

  // Plays the deals. The caller's thread alone is told how many are done.
  Targets(const Plan& plan, const std::function<void(int)>& progress, const Poll& poll);
  ~Targets();
  Targets(const Targets&) = delete;
  Targets& operator=(const Targets&) = delete;

  std::size_t rows() const;
  void write(const Columns& columns, const Poll& poll) const;

 private:
  struct Played;

  std::int64_t first_;
  std::vector<Played> played_;
};

}  // namespace pinochle
