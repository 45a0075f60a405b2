// Holds the searches in a Forest to the general one: every count and every sum of rewards.
#include "fast/lane_search.hpp"

#include <catch2/catch_test_macros.hpp>
#include <vector>

#include "fast/lane_rollouts.hpp"
#include "fast/lane_sampler.hpp"
#include "fast/lone_search.hpp"
#include "pinochle/search/agent.hpp"
#include "pinochle/search/ismcts.hpp"
#include "rollouts/playout.hpp"
#include "support/deals.hpp"

namespace pinochle::testing {
namespace {

// At any moment before trick `until`, whatever the trump and the dealer.
View any_view(const Rules& rules, int until, Rng& rng) {
  for (;;) {
    Deal deal = random_deal(rules, rng);
    for (int steps = rng.below(66); steps > 0 && !deal.is_over(); --steps) step(deal, rng);
    if (!deal.is_over() && deal.state().table.trick < until) return deal.view(deal.player());
  }
}

Root any_root(const Rules& rules, int until, Rng& rng) {
  View view = any_view(rules, until, rng);
  PinochleGame(rules).rebase(view.position.table, view.start_scores);
  return {view.position, Rng(rng.next())};
}

SearchResult general(const PinochleGame& game, Root root, const TreeOptions<>& options, int iterations) {
  return ismcts(game, simd::LaneSampler(root.position), LaneRollouts(game, root.position.table.trump, {}),
                Budget{iterations}, root.rng, options);
}

void require_the_same(const SearchResult& found, const SearchResult& wanted) {
  REQUIRE(found.visits == wanted.visits);
  for (int action = 0; action < kActions; ++action)
    REQUIRE(found.rewards[action].sum == wanted.rewards[action].sum);
  REQUIRE((found.moves == wanted.moves && found.nodes == wanted.nodes && found.depth == wanted.depth));
}

TEST_CASE("A lone search finds what the general search finds, under any rules") {
  Rng rng(0);
  for (int round = 0; round < 200; ++round) {
    INFO("round " << round);
    const Rules rules = random_rules(rng);
    const PinochleGame game(rules);
    const Root root = any_root(rules, kTricks, rng);
    const Ucb1 rule{std::array{0.7F, 0.05F, 0.0F, 50.0F}[round % 4]};
    const int iterations = round < 2 ? 40'000 : 1 + rng.below(1500);
    require_the_same(search_alone(game, root, rule, Budget{iterations}),
                     general(game, root, {rule}, iterations));
  }
}

TEST_CASE("Searches of many roots find what each finds alone, from any mix of positions") {
  Rng rng(1);
  for (int round = 0; round < 60; ++round) {
    const Rules rules = random_rules(rng);
    const PinochleGame game(rules);
    std::vector<Root> roots;
    for (int count = 1 + rng.below(20); count > 0; --count) roots.push_back(any_root(rules, kTricks, rng));
    const TreeOptions<> options{Ucb1{round % 2 == 0 ? 0.7F : 0.05F}};
    const int iterations = 1 + rng.below(600);
    const std::vector<SearchResult> results =
        search_roots(game, roots, options.selection, iterations, nullptr);
    for (std::size_t i = 0; i < roots.size(); ++i) {
      INFO("round " << round << ", root " << i);
      require_the_same(results[i], general(game, roots[i], options, iterations));
    }
  }
}

TEST_CASE("Batches in lanes find what the general search finds") {
  Rng rng(2);
  int taken = 0;
  for (int round = 0; round < 400; ++round) {
    INFO("round " << round);
    const Rules rules = random_rules(rng);
    const PinochleGame game(rules);
    const Root root = any_root(rules, kStockTricks + 1, rng);
    const TreeOptions<> options{Ucb1{round % 2 == 0 ? 0.7F : 0.05F}, round % 3 == 0 ? 16 : 2 + rng.below(40)};
    const int iterations = 1 + rng.below(900);
    const std::optional<SearchResult> result =
        search_in_batches(game, root, options.selection, options.batch, Budget{iterations});
    if (!result) continue;
    ++taken;
    require_the_same(*result, general(game, root, options, iterations));
  }
  REQUIRE(taken > 250);
}

TEST_CASE("act_batch gives what act gives, under mixed rules") {
  Rng rng(3);
  for (const char* spec : {"ismcts:iterations=200", "ismcts:iterations=60,solver=off",
                           "ismcts:iterations=40,never=exchange", "ismcts:iterations=40,objective=match",
                           "ismcts:iterations=40,batch=4", "mo-ismcts:iterations=40", "greedy", "random"}) {
    INFO(spec);
    const Agent agent(spec, rng.next());
    std::vector<View> views;
    for (int run = 0; run < 6; ++run) {
      const Rules rules = random_rules(rng);
      for (int count = 1 + rng.below(40); count > 0; --count) views.push_back(any_view(rules, kTricks, rng));
    }
    std::vector<Action> wanted;
    wanted.reserve(views.size());
    for (const View& view : views) wanted.push_back(agent.act(view));
    REQUIRE(agent.act_batch(views) == wanted);
  }
}

}  // namespace
}  // namespace pinochle::testing
