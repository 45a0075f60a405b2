// The solver beside a plain alpha-beta, on the same twelve-trick playoffs, each solved once.
#include <benchmark/benchmark.h>

#include <ctime>
#include <numeric>
#include <vector>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "rollouts/playout.hpp"
#include "solver/endgame.hpp"
#include "support/plain_solver.hpp"

namespace pinochle {
namespace {

constexpr int kPlayoffs = 500;

std::vector<Playoff> playoffs_after_greedy_play(const Rules& rules) {
  std::vector<Playoff> playoffs;
  for (int deal = 0; deal < kPlayoffs; ++deal) {
    State state = State::dealt(shuffled_deck(deal), rules);
    play_out_greedily(state, rules, Greedy(rules, state.table.trump), kStockTricks);
    playoffs.push_back(playoff_of(state));
  }
  return playoffs;
}

// Zero where the C library does not tell.
double megabytes_in_use() {
#ifdef __GLIBC__
  const auto heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd) / (1 << 20);
#else
  return 0;
#endif
}

struct Work {
  std::vector<int> points;
  double microseconds = 0;  // of processor time, a playoff
  double positions = 0;     // a playoff
  double megabytes = 0;
};

// The solver starts empty, and building its tables is timed too.
template <class AnySolver>
Work solve_each_once(const std::vector<Playoff>& playoffs, const Rules& rules) {
  Work work;
  const double megabytes = megabytes_in_use();
  const std::clock_t start = std::clock();
  AnySolver solver(rules);
  for (const Playoff& playoff : playoffs) work.points.push_back(solver.points(playoff));
  work.microseconds = 1e6 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / kPlayoffs;
  work.positions = static_cast<double>(solver.positions()) / kPlayoffs;
  work.megabytes = megabytes_in_use() - megabytes;
  return work;
}

void solver_beside_plain(benchmark::State& run, const char* spec) {
  const Rules rules = Rules::parse(spec);
  const std::vector<Playoff> playoffs = playoffs_after_greedy_play(rules);
  while (run.KeepRunning()) {
    const Work plain = solve_each_once<testing::PlainSolver>(playoffs, rules);
    const Work ours = solve_each_once<Solver>(playoffs, rules);
    if (ours.points != plain.points) run.SkipWithError("the two solvers disagree");
    run.counters = {{"speedup", plain.microseconds / ours.microseconds},
                    {"us", ours.microseconds},
                    {"positions", ours.positions},
                    {"MB", ours.megabytes},
                    {"points", std::reduce(ours.points.begin(), ours.points.end())},
                    {"plain_us", plain.microseconds},
                    {"plain_positions", plain.positions}};
  }
}
BENCHMARK_CAPTURE(solver_beside_plain, standard, "standard")->Iterations(1)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(solver_beside_plain, classic, "classic")->Iterations(1)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace pinochle
