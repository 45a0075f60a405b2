// Holds the rollouts of given worlds to State, action by action.
#include "fast/lane_margins.hpp"

#include <catch2/catch_test_macros.hpp>
#include <vector>

#include "solver/endgame.hpp"
#include "support/lanes.hpp"

namespace pinochle::testing {
namespace {

FinalMargin slow_final_margin(State state, const Rules& rules, const RolloutOptions& options,
                              std::uint32_t luck) {
  const int moves = play_as_a_lane(state, rules, options, static_cast<int>(luck));
  return {margin_so_far(solved_table(thread_solver(rules), state, rules), rules), moves};
}

}  // namespace

TEST_CASE("worlds of any trumps and at any moments are played out as each would be alone") {
  Rng rng(1);
  for (int round = 0; round < 60; ++round) {
    const Rules rules = random_rules(rng);
    const PinochleGame game(rules);
    const RolloutOptions options = {
        .policy = round % 2 == 0 ? RolloutPolicy::kRandom : RolloutPolicy::kGreedy, .solve = round % 5 == 0};
    std::vector<TracedState> worlds;
    std::vector<std::uint32_t> luck;
    for (int count = 1 + rng.below(options.solve ? 20 : 100); count > 0; --count) {
      Deal deal = random_deal(rules, rng);
      for (int steps = rng.below(64); steps > 0 && !deal.is_over(); --steps) step(deal, rng);
      worlds.push_back({deal.state(), deal.state().gone(), Trail(deal.history())});
      luck.push_back(rng.next32());
    }
    std::vector<FinalMargin> margins(worlds.size());
    play_to_the_end(game, options, worlds, luck, margins, nullptr);
    for (std::size_t i = 0; i < worlds.size(); ++i) {
      CAPTURE(round, i, rules.spec());
      const FinalMargin slow = slow_final_margin(worlds[i].state, game.rules(), options, luck[i]);
      REQUIRE(std::pair(margins[i].points, margins[i].moves) == std::pair(slow.points, slow.moves));
    }
  }
}

}  // namespace pinochle::testing
