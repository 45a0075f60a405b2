// Fixed pieces of work under the standard rules, for benchmarks to time.
#pragma once

#include <cstdint>

#include "networks/weights.hpp"
#include "rollouts/rollouts.hpp"

namespace pinochle::workloads {

// Each gives a count that depends on all of its results, and on nothing but its arguments.

// Shuffled, and played at random.
std::int64_t random_deals(int deals);
// Sampled from a first lead and played out, one at a time or in vector lanes.
std::int64_t playouts(int count, RolloutPolicy policy, bool in_lanes);
// Twelve-trick playoffs after `greedy` has played the stock phase, by a fresh solver.
std::int64_t solves(int count);
// The policy's decisions in stock phases, `batch` deals at a time. The count is that of the decisions.
std::int64_t network_decisions(const Weights& weights, int deals, int batch);

}  // namespace pinochle::workloads
