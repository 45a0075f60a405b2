#include "solver/race.hpp"

#include <catch2/catch_test_macros.hpp>

#include "support/deals.hpp"

namespace pinochle::testing {
namespace {

// Plays every line out by the rules themselves. Nothing, if some line leaves the match open.
std::optional<Faces> slow_winning_cards(const State& state, const Rules& rules) {
  Faces cards = 0;
  for (const int card : BitsOf(state.legal(rules))) {
    State next = state;
    next.apply(action_with_id(card), rules);
    bool wins = next.table.winner == state.player();
    if (next.is_over() && next.table.winner == Table::kNobody) return {};
    if (!next.is_over()) {
      const std::optional<Faces> later = slow_winning_cards(next, rules);
      if (!later) return {};
      wins = (*later != 0) == (next.player() == state.player());
    }
    if (wins) cards |= Card(card).bit();
  }
  return cards;
}

// The last few tricks, with the scores set so that the cards still to come decide the match.
State close_finish(Rules& rules, Rng& rng) {
  rules.target = kMaxTarget;
  State state = deal_at(kTricks - 1 - rng.below(5), rng.below(2), rng, rules).state();
  const int left = rules.points(state.hands[0].held) + rules.points(state.hands[1].held) + kLastTrickPoints;
  for (const int seat : {0, 1}) {
    const int uncounted = rules.counting == Counting::kAtEnd ? state.table.card_points[seat] : 0;
    state.table.scores[seat] =
        static_cast<std::uint16_t>(rules.target - uncounted - 1 - rng.below(left * 2 / 3));
  }
  return state;
}

TEST_CASE("The winning cards are those of bare minimax, however the cards are counted and rounded") {
  Rng rng(1);
  std::array<int, 4> with_a_choice{};
  for (int i = 0; i < 8000; ++i) {
    Rules rules = rng.below(2) == 0 ? Rules() : Rules::classic();
    rules.counting = i % 2 == 0 ? Counting::kRunning : Counting::kAtEnd;
    rules.rounding = i % 4 >= 2;
    const State state = close_finish(rules, rng);
    const std::optional<Faces> cards = winning_cards(state, rules);
    if (!cards) continue;
    CAPTURE(i, rules.spec());
    REQUIRE(cards == slow_winning_cards(state, rules));
    with_a_choice[i % 4] += *cards != 0 && *cards != state.legal(rules) ? 1 : 0;
  }
  CHECK(std::ranges::min(with_a_choice) > 40);
}

TEST_CASE("There is no race while the deal need not end the match") {
  Rng rng(2);
  for (const Rules& rules : {Rules(), Rules::american()})
    CHECK(!winning_cards(deal_at(kStockTricks, 0, rng, rules).state(), rules));
}

}  // namespace
}  // namespace pinochle::testing
