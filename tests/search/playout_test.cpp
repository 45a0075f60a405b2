#include "rollouts/playout.hpp"

#include <catch2/catch_test_macros.hpp>

#include "pinochle/search/objective.hpp"
#include "support/deals.hpp"

namespace pinochle::testing {
namespace {

// Chooses each action for the fast path, and takes it on a State of its own too.
struct ShadowPicker {
  State* shadow;
  const Rules* rules;
  Rng* rng;
  int* picks;

  Actions pick(Actions legal) const {
    REQUIRE(legal == shadow->legal(*rules));
    const Action action = eager_action(*shadow, *rules, *rng);
    shadow->apply(action, *rules);
    ++*picks;
    return bit_of(action);
  }
};

TEST_CASE("A playout offers State's legal actions and ends in its state, from any moment to any trick") {
  Rng rng(1);
  for (int i = 0; i < 20'000; ++i) {
    Deal deal = random_deal(rng);
    for (int skipped = rng.below(2) * rng.below(60); skipped > 0 && !deal.is_over(); --skipped)
      step(deal, rng);
    const int until = i % 2 == 0 ? kTricks : rng.below(kTricks);
    const Rules rules = i % 4 == 0 ? without_target(deal.rules()) : deal.rules();
    State state = deal.state();
    State shadow = state;
    int picks = 0;
    const int moves =
        play_out(state, rules, [&] { return ShadowPicker{&shadow, &rules, &rng, &picks}; }, until);
    REQUIRE(state == shadow);
    REQUIRE(moves == picks);
    REQUIRE((state.is_over() || state.table.trick == std::max<int>(until, deal.state().table.trick)));
  }
}

TEST_CASE("Random playouts score as uniformly random actions do") {
  constexpr int kDeals = 20'000;
  Rng rng(2);
  const Rules rules;
  const State start = State::dealt(shuffled_deck(3), rules);
  double sum = 0;
  double squares = 0;
  for (int i = 0; i < kDeals; ++i) {
    State fast = start;
    play_out_randomly(fast, rules, rng);
    State slow = start;
    while (!slow.is_over()) slow.apply(action_with_id(rng.pick(slow.legal(rules))), rules);
    const double difference = fast.table.scores[0] - slow.table.scores[0];
    sum += difference;
    squares += difference * difference;
  }
  CHECK(sum * sum < 16 * squares);
}

TEST_CASE("A greedy playout takes the actions that greedy takes from each view") {
  Rng rng(3);
  for (int i = 0; i < 500; ++i) {
    Deal deal = random_deal(rng);
    for (int skipped = rng.below(40); skipped > 0 && !deal.is_over(); --skipped) step(deal, rng);
    const Greedy greedy(deal.rules(), deal.state().table.trump);
    State state = deal.state();
    const int moves = deal.history().size() + play_out_greedily(state, deal.rules(), greedy);
    while (!deal.is_over()) deal.apply(greedy.act(deal.view(deal.player()).position));
    REQUIRE(state == deal.state());
    REQUIRE(moves == deal.history().size());
  }
}

}  // namespace
}  // namespace pinochle::testing
