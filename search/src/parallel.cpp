#include "pinochle/search/parallel.hpp"

#include <atomic>
#include <chrono>
#include <exception>
#include <future>
#include <vector>

namespace pinochle {
namespace {

struct Stopped : std::exception {};

}  // namespace

void run_on_threads(int threads, const Poll& poll, const std::function<void(int, const Poll&)>& work) {
  std::atomic<bool> stop = false;
  const Poll obey = [&stop] {
    if (stop.load(std::memory_order_relaxed)) throw Stopped();
  };
  std::vector<std::future<void>> others;
  others.reserve(threads);
  try {
    for (int thread = 1; thread < threads; ++thread) {
      others.push_back(std::async(std::launch::async, [&, thread] { work(thread, obey); }));
    }
    work(0, poll);
    for (std::future<void>& other : others) {
      while (other.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) {
        if (poll) poll();
      }
      other.get();
    }
  } catch (...) {
    stop = true;
    throw;  // the futures' destructors wait for their threads
  }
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
