// The work behind the signature of `pinochle bench`, for platforms on which only the C++ tests run.
#include <catch2/catch_test_macros.hpp>

#include "arena/workloads.hpp"
#include "pinochle/search/agent.hpp"
#include "support/vectors.hpp"

namespace pinochle::testing {
namespace {

std::int64_t searches(const char* spec) {
  std::int64_t sum = 0;
  for (int seed = 0; seed < 4; ++seed) {
    const Analysis found = Agent(spec, 1).analyse(Deal(shuffled_deck(seed)).view(0));
    sum += found.moves + found.nodes + id_of(found.best);
    for (const ActionValue& value : found.actions) sum += id_of(value.action) * value.visits;
  }
  return sum;
}

TEST_CASE("The benchmark's work gives the counts that its signature sums up") {
  const Vector counts = read_vectors("bench_counts.jsonl").front();
  CHECK(workloads::random_deals(50'000) == counts.number("deals"));
  CHECK(workloads::playouts(50'000, RolloutPolicy::kRandom, false) == counts.number("random_playouts"));
  CHECK(workloads::playouts(200'000, RolloutPolicy::kRandom, true) ==
        counts.number("random_vector_playouts"));
  CHECK(workloads::playouts(5'000, RolloutPolicy::kGreedy, false) == counts.number("greedy_playouts"));
  CHECK(workloads::playouts(50'000, RolloutPolicy::kGreedy, true) == counts.number("greedy_vector_playouts"));
  CHECK(searches("ismcts") == counts.number("iterations"));
  CHECK(searches("ismcts:batch=16") == counts.number("batched_iterations"));
  CHECK(searches("ismcts:iterations=50000") == counts.number("long_iterations"));
  CHECK(searches("ismcts:iterations=100000,threads=2") == counts.number("two_thread_iterations"));
  CHECK(workloads::solves(200) == counts.number("solves"));
}

}  // namespace
}  // namespace pinochle::testing
