// Playouts, searches and the policy network. Times are for one playout, iteration or decision.
#include <benchmark/benchmark.h>

#include <string>

#include "arena/workloads.hpp"
#include "pinochle/search/agent.hpp"

namespace pinochle {
namespace {

void playout(benchmark::State& run, RolloutPolicy policy, bool in_lanes) {
  constexpr int kPlayouts = 2048;
  while (run.KeepRunningBatch(kPlayouts))
    benchmark::DoNotOptimize(workloads::playouts(kPlayouts, policy, in_lanes));
}
BENCHMARK_CAPTURE(playout, random_scalar, RolloutPolicy::kRandom, false);
BENCHMARK_CAPTURE(playout, random_lanes, RolloutPolicy::kRandom, true);
BENCHMARK_CAPTURE(playout, greedy_scalar, RolloutPolicy::kGreedy, false);
BENCHMARK_CAPTURE(playout, greedy_lanes, RolloutPolicy::kGreedy, true);

// From the first lead of a new deal each time.
void iteration(benchmark::State& run, const std::string& spec) {
  const Agent agent(spec, 0, PINOCHLE_WEIGHTS);
  std::int64_t moves = 0;
  const std::int64_t iterations = agent.analyse(Deal(shuffled_deck(0)).view(0)).iterations;
  for (int deal = 1; run.KeepRunningBatch(iterations); ++deal)
    moves += agent.analyse(Deal(shuffled_deck(deal)).view(0)).moves;
  run.counters["moves"] = benchmark::Counter(static_cast<double>(moves), benchmark::Counter::kIsRate);
}
BENCHMARK_CAPTURE(iteration, ismcts, "ismcts");
BENCHMARK_CAPTURE(iteration, ismcts_100k, "ismcts:iterations=100000");
BENCHMARK_CAPTURE(iteration, ismcts_batched, "ismcts:batch=16");
BENCHMARK_CAPTURE(iteration, halving, "ismcts:root=halving,expand=300");
BENCHMARK_CAPTURE(iteration, gumbel, "ismcts:root=gumbel,expand=300");
BENCHMARK_CAPTURE(iteration, adaptive, "adaptive");
BENCHMARK_CAPTURE(iteration, adaptive_nast, "adaptive:rollout=nast");
BENCHMARK_CAPTURE(iteration, flat, "flat");
BENCHMARK_CAPTURE(iteration, champion, "champion:iterations=500");
BENCHMARK_CAPTURE(iteration, mo_ismcts, "mo-ismcts");
BENCHMARK_CAPTURE(iteration, det_uct, "det-uct");

void network_decision(benchmark::State& run) {
  constexpr int kDeals = 64;
  const Weights weights = Weights::load(PINOCHLE_WEIGHTS);
  const auto decide = [&] {
    return workloads::network_decisions(weights, kDeals, static_cast<int>(run.range()));
  };
  const std::int64_t decisions = decide();
  while (run.KeepRunningBatch(decisions)) benchmark::DoNotOptimize(decide());
}
BENCHMARK(network_decision)->ArgName("batch")->Arg(1)->Arg(16)->Arg(64);

}  // namespace
}  // namespace pinochle
