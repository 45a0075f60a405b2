#include "arena/workloads.hpp"

#include "fast/lane_worlds.hpp"
#include "pinochle/sampler.hpp"
#include "rollouts/playout.hpp"
#include "rollouts/policy_play.hpp"
#include "solver/endgame.hpp"

namespace pinochle::workloads {
namespace {

constexpr Rules kRules = without_target({});

State dealt(int number) { return State::dealt(shuffled_deck(number), kRules); }

}  // namespace

std::int64_t random_deals(int deals) {
  Rng rng(1);
  std::int64_t sum = 0;
  for (int deal = 0; deal < deals; ++deal) {
    State state = dealt(deal);
    sum += play_out_randomly(state, kRules, rng);
    sum += state.table.scores[0];
  }
  return sum;
}

std::int64_t playouts(int count, RolloutPolicy policy, bool in_lanes) {
  constexpr int kBatch = 64;
  const PinochleGame game(kRules);
  const Position position = dealt(1).position(0);
  const int lead = std::countr_zero(position.legal(kRules));
  const Sampler sampler(position);
  const Rollouts rollouts(game, position.table.trump, {.policy = policy});
  const std::unique_ptr<LaneWorlds> worlds = LaneWorlds::make({position, {&rollouts, 1}});
  std::array<Outcome, kBatch> batch{};
  Rng rng(1);
  std::int64_t sum = 0;
  for (int done = 0; done < count; done += kBatch) {
    const std::span<Outcome> outcomes = std::span(batch).first(std::min(kBatch, count - done));
    if (in_lanes) {
      const int size = static_cast<int>(outcomes.size());
      worlds->deal_uniformly(size, rng);
      const std::uint64_t luck = rng.next();
      for (int first = 0; first < size; first += LaneWorlds::kTogether)
        worlds->play(lead, first, outcomes.subspan(first, std::min(LaneWorlds::kTogether, size - first)),
                     luck, 0);
    } else {
      for (Outcome& outcome : outcomes) {
        State state = sampler(rng);
        game.apply(state, lead);
        outcome = rollouts(state, rng);
      }
    }
    for (const Outcome& outcome : outcomes) sum += outcome.moves + static_cast<int>(outcome.reward * 16);
  }
  return sum;
}

std::int64_t solves(int count) {
  Solver solver(kRules);
  std::int64_t sum = 0;
  for (int deal = 0; deal < count; ++deal) {
    State state = dealt(deal);
    play_out_greedily(state, kRules, Greedy(kRules, state.table.trump), kStockTricks);
    sum += solver.points(playoff_of(state));
  }
  return sum;
}

std::int64_t network_decisions(const Weights& weights, int deals, int batch) {
  const std::unique_ptr<Evaluator> evaluator = weights.evaluator(kRules);
  PolicyPlay play(*evaluator, kRules);
  std::vector<TracedState> worlds;
  for (int first = 0; first < deals; first += batch) {
    worlds.clear();
    for (int deal = first; deal < std::min(deals, first + batch); ++deal)
      worlds.push_back({dealt(deal), {}, {}});
    play(worlds, kStockTricks);
  }
  return play.decisions();
}

}  // namespace pinochle::workloads
