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
  const Poll obey_and_poll = [&] {
    obey();
    if (poll) poll();
  };
  // Only the first error is kept: those after it may be no more than `Stopped`.
  std::exception_ptr error;
  const auto guarded = [&](const auto& task) {
    try {
      task();
    } catch (...) {
      if (!stop.exchange(true)) error = std::current_exception();
    }
  };
  std::vector<std::future<void>> others;
  others.reserve(threads);
  guarded([&] {
    for (int thread = 1; thread < threads; ++thread) {
      others.push_back(std::async(std::launch::async, [&, thread] { guarded([&] { work(thread, obey); }); }));
    }
    work(0, threads > 1 ? obey_and_poll : poll);
    for (const std::future<void>& other : others) {
      while (other.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) obey_and_poll();
    }
  });
  for (const std::future<void>& other : others) other.wait();
  if (error) std::rethrow_exception(error);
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
