// The rules: legal actions, melds, sampling and whole deals.
#include <benchmark/benchmark.h>

#include <vector>

#include "arena/workloads.hpp"
#include "fast/lane_sampler.hpp"
#include "pinochle/sampler.hpp"

namespace pinochle {
namespace {

// Every state of some random deals, shuffled so that the processor cannot learn the order of the phases.
std::vector<State> states_of_random_deals(const Rules& rules) {
  Rng rng(1);
  std::vector<State> states;
  for (int deal = 0; deal < 100; ++deal) {
    for (State state = State::dealt(shuffled_deck(deal), rules); !state.is_over();) {
      states.push_back(state);
      state.apply(action_with_id(rng.pick(state.legal(rules))), rules);
    }
  }
  rng.shuffle(states);
  return states;
}

void legal_actions_of_any_phase(benchmark::State& run, const char* spec) {
  const Rules rules = Rules::parse(spec);
  const std::vector<State> states = states_of_random_deals(rules);
  while (run.KeepRunningBatch(std::ssize(states))) {
    for (const State& state : states) benchmark::DoNotOptimize(state.legal(rules));
  }
}
BENCHMARK_CAPTURE(legal_actions_of_any_phase, standard, "standard");
BENCHMARK_CAPTURE(legal_actions_of_any_phase, classic, "classic");

void meld_enumeration(benchmark::State& run, const char* spec) {
  const Rules rules = Rules::parse(spec);
  std::vector<State> states = states_of_random_deals(rules);
  std::erase_if(states, [](const State& state) { return state.table.phase != Phase::kMeld; });
  while (run.KeepRunningBatch(std::ssize(states))) {
    for (const State& state : states)
      benchmark::DoNotOptimize(melds_in(state.hands[state.player()], state.table.trump, rules.fresh_card));
  }
}
BENCHMARK_CAPTURE(meld_enumeration, standard, "standard");
BENCHMARK_CAPTURE(meld_enumeration, classic, "classic");

// At the first lead, where the most cards are unseen.
template <class Worlds>
void sampling(benchmark::State& run) {
  Worlds sampler(State::dealt(shuffled_deck(1), {}).position(0));
  Rng rng(1);
  while (run.KeepRunning()) benchmark::DoNotOptimize(sampler(rng));
}
BENCHMARK(sampling<Sampler>);
BENCHMARK(sampling<simd::LaneSampler>);

void random_deal(benchmark::State& run) {
  constexpr int kDeals = 1000;
  while (run.KeepRunningBatch(kDeals)) benchmark::DoNotOptimize(workloads::random_deals(kDeals));
}
BENCHMARK(random_deal);

}  // namespace
}  // namespace pinochle
