#include "belief/belief.hpp"

#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "networks/small_evaluator.hpp"
#include "support/checks.hpp"
#include "support/deals.hpp"
#include "support/networks.hpp"

namespace pinochle::testing {
namespace {

// The share of either that would have to move to give the other.
double distance_between(Frequencies some, const Frequencies& all) {
  const double some_total = total_of(some);
  const double all_total = total_of(all);
  double sum = 0;
  for (const auto& [key, frequency] : all) sum += std::abs(some[key] / some_total - frequency / all_total);
  return sum / 2;
}

// Close worlds of a chain are not independent, so chi-square does not apply.
TEST_CASE("The Metropolis chains visit each hand as often as its chance") {
  Rng rng(1);
  for (const int trick : {10, 11}) {
    const Deal deal = deal_at(trick, 1, rng);
    const View view = deal.view(deal.player());
    const auto hand_in = [&](const State& world) { return world.hands[deal.player() ^ 1].held.bits(); };
    const std::vector<World> worlds = Sampler(view.position).enumerate(10'000);
    Frequencies uniform;
    for (const World& world : worlds) uniform[hand_in(world.state)] += world.weight;

    // Random weights hardly prefer any hand, until they are scaled up.
    Weights weights = random_weights(trick);
    SmallEvaluator evaluator(weights);
    const Trail trail(view.history);
    Frequencies believed = uniform;
    for (int round = 0; round < 40 && distance_between(believed, uniform) < 0.2; ++round) {
      for (float& parameter : weights.belief.parameters()) parameter *= 1.1F;
      const std::vector<double> chances = Belief(evaluator, view.position, trail).chances(worlds);
      believed.clear();
      for (std::size_t i = 0; i < worlds.size(); ++i) believed[hand_in(worlds[i].state)] += chances[i];
    }
    REQUIRE(distance_between(believed, uniform) >= 0.2);
    CHECK(std::abs(total_of(believed) - 1) < 1e-6);
    for (const auto& [hand, deals] : uniform)
      REQUIRE(believed[hand] >= 0.999 * Belief::kFloor * deals / total_of(uniform));

    Belief belief(evaluator, view.position, trail);
    Frequencies visits;
    for (int i = 0; i < 40'000; ++i) {
      const State world = belief(rng);
      REQUIRE(world.position(deal.player()) == view.position);
      ++visits[hand_in(world)];
    }
    CHECK(distance_between(visits, believed) < (trick == 11 ? 0.02 : 0.05));
  }
}

}  // namespace
}  // namespace pinochle::testing
