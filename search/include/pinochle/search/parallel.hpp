// Root parallelism: independent searches on several threads, added up.
#pragma once

#include <cstdint>
#include <functional>

#include "pinochle/search/budget.hpp"
#include "pinochle/search/result.hpp"

namespace pinochle {

// Runs `work(thread, poll)` on `threads` threads, the caller's among them. Only the caller's thread calls
// `poll`. If it or any of the work throws, the others are stopped and the exception is passed on.
void run_on_threads(int threads, const Poll& poll, const std::function<void(int, const Poll&)>& work);

// Each thread gets its own seed and a fixed part of the iterations, and the results are added in order,
// so an iteration budget gives the same result every time.
SearchResult root_parallel(int threads, const Budget& budget, std::uint64_t seed,
                           const std::function<SearchResult(int thread, const Budget&, Rng&)>& search);

}  // namespace pinochle
