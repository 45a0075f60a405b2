#include "solver/race.hpp"

#include <catch2/catch_test_macros.hpp>

#include "pinochle/notation.hpp"
#include "pinochle/search/solver.hpp"
#include "support/playoffs.hpp"

namespace pinochle::testing {
namespace {

// Plays every line out by the rules of the match.
Faces slow_winning_cards(const Playoff& playoff, const Rules& rules, int leader_needs, int other_needs) {
  Faces cards = 0;
  for (const int card : BitsOf(legal_in(playoff, rules))) {
    const Played played = play(playoff, Card(card), rules);
    const int leader = (played.lead_changed ? other_needs : leader_needs) - played.points;
    const int other = played.lead_changed ? leader_needs : other_needs;
    bool leader_wins = leader <= other;
    if (rules.counting == Counting::kRunning && leader <= 0) {
      leader_wins = true;
    } else if (!played.next.other.empty()) {
      leader_wins =
          (slow_winning_cards(played.next, rules, leader, other) != 0) != played.next.led.has_value();
    }
    if (leader_wins == (!playoff.led || played.lead_changed)) cards |= Card(card).bit();
  }
  return cards;
}

TEST_CASE("The winning cards are those of bare minimax, under both ways to count") {
  Rng rng(1);
  int with_a_choice = 0;
  for (int i = 0; i < 6000; ++i) {
    Rules rules = random_playoff_rules(rng);
    rules.counting = i % 2 == 0 ? Counting::kRunning : Counting::kAtEnd;
    const Playoff playoff = random_playoff(rng, 1 + rng.below(5));
    const int left = points_in(playoff, rules);
    const int leader_needs = 1 + rng.below(left - 1);
    const int other_needs = 1 + rng.below(left - leader_needs);
    const Faces cards = winning_cards(playoff, rules, leader_needs, other_needs);
    REQUIRE(cards == slow_winning_cards(playoff, rules, leader_needs, other_needs));
    with_a_choice += cards != 0 && cards != legal_in(playoff, rules) ? 1 : 0;
  }
  REQUIRE(with_a_choice > 200);
}

TEST_CASE("A running count is won by the first points, not the most") {
  Rules rules;
  rules.counting = Counting::kRunning;
  const Playoff playoff = {pile_of(parse_cards("AS TH")), pile_of(parse_cards("9S AH")), Suit::kClubs, {}};
  REQUIRE(winning_cards(playoff, rules, 10, 10) == parse_card("AS").bit());
  rules.counting = Counting::kAtEnd;
  REQUIRE(winning_cards(playoff, rules, 10, 10) == parse_card("TH").bit());
}

TEST_CASE("Equal totals go to the player whom the solver gives the last trick") {
  Rng rng(2);
  const Rules rules;
  Solver solver(rules);
  for (int i = 0; i < 200; ++i) {
    const Playoff playoff = random_playoff(rng, 1 + rng.below(kHandSize));
    const auto [points, last_trick] = solver.outcome(playoff);
    const Faces cards = winning_cards(playoff, rules, points, points_in(playoff, rules) - points);
    REQUIRE((cards != 0) == (last_trick != playoff.led.has_value()));
  }
}

}  // namespace
}  // namespace pinochle::testing
