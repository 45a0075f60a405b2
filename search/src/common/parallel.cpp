#include "pinochle/search/parallel.hpp"

#include <vector>

#include "common/team.hpp"

namespace pinochle {

void run_on_threads(int threads, const Poll& poll, const std::function<void(int, const Poll&)>& work) {
  Team team(threads, poll);
  team.run([&](int thread) { work(thread, team.poll(thread)); });
}

SearchResult root_parallel(int threads, const Budget& budget, std::uint64_t seed,
                           const std::function<SearchResult(int, const Budget&, Rng&)>& search) {
  if (budget.iterations > 0) threads = std::min(threads, budget.iterations);
  std::vector<SearchResult> results(threads);
  run_on_threads(threads, budget.poll, [&](int thread, const Poll& poll) {
    Budget part = budget.part(thread, threads);
    part.poll = poll;
    Rng rng(derive_seed(seed, thread));
    results[thread] = search(thread, part, rng);
  });
  for (int thread = 1; thread < threads; ++thread) results.front().add(results[thread]);
  return results.front();
}

}  // namespace pinochle
