// The sentences of docs/reference/rules.md on counting, and on the end of the match.
#include <catch2/catch_test_macros.hpp>

#include "pinochle/match.hpp"
#include "scenes.hpp"

namespace pinochle::testing {
namespace {

// Both players have won 100 in cards before the last trick.
Table after_last_trick(std::string_view led, std::string_view reply, Scores scores,
                       std::string_view spec = "standard") {
  const Rules rules = Rules::parse(spec);
  State state = playoff_with(led, reply);
  state.table.card_points = {100, 100};
  for (const int seat : {0, 1}) state.table.scores[seat] = static_cast<std::uint16_t>(scores[seat]);
  for (const std::string_view card : {led, reply}) state.apply(parse_action(card), rules);
  return state.table;
}

Scores scores_of(const Table& table) { return {table.scores[0], table.scores[1]}; }

std::vector<int> points_by_rank(std::string_view spec) {
  std::vector<int> points;
  for (const std::string_view card : split("AS TS KS QS JS 9S", " ")) {
    Deal deal = deal_of({.hand = card, .other = card, .rules = spec});
    apply_all(deal, card);
    apply_all(deal, card);
    points.push_back(deal.state().table.card_points[0] / 2);
  }
  return points;
}

TEST_CASE("Aces and tens count 10, and kings and queens 5") {
  CHECK(points_by_rank("standard") == std::vector{10, 10, 5, 5, 0, 0});
}

TEST_CASE("The card points are an option, from the ace down") {
  CHECK(points_by_rank("classic") == std::vector{11, 10, 4, 3, 2, 0});
  CHECK(points_by_rank("card_points=1/2/3/4/5/6") == std::vector{1, 2, 3, 4, 5, 6});
}

TEST_CASE("The last trick counts 10") {
  CHECK(scores_of(after_last_trick("JS", "9S", {})) == Scores{110, 100});
  CHECK(scores_of(after_last_trick("9S", "JS", {})) == Scores{100, 110});
}

TEST_CASE("Cards count at the end of the deal, 250 in all") {
  Rng rng(1);
  for (const Rules& rules : {Rules(), Rules::classic()}) {
    Deal deal = deal_at(23, 1, rng, rules);
    const Scores before = deal.scores();
    CHECK(deal.takings(0).cards + deal.takings(1).cards == 0);
    step(deal, rng);
    CHECK(deal.is_over());
    CHECK(deal.scores()[0] + deal.scores()[1] - before[0] - before[1] == 250);
  }
}

TEST_CASE("The first player to reach 1000, exactly or beyond, wins on the spot") {
  for (const int score : {979, 980, 999}) {
    Deal deal = after_a_trick({.hand = "KS QS", .scores = {score, 999}});
    apply_all(deal, "marriage:S");
    CHECK(deal.is_over() == (score >= 980));
    CHECK(deal.state().table.winner == (score >= 980 ? 0 : Table::kNobody));
  }
}

TEST_CASE("A dix wins on the spot, whether exchanged, shown, led or played to a lost trick") {
  for (const std::string_view actions : {"9H", "AS 9S exchange", "AS 9S dix"}) {
    Deal deal = deal_of({.hand = "9H AS", .other = "9S", .scores = {990, 990}});
    apply_all(deal, actions);
    CHECK(deal.state().table.winner == 0);
    CHECK(deal.legal() == 0);
  }
  Deal deal = deal_of({.hand = "AH", .other = "9H", .rules = "counting=running", .scores = {990, 990}});
  apply_all(deal, "AH 9H");
  CHECK(deal.scores() == Scores{990, 1000});
  CHECK(deal.state().table.winner == 1);
}

TEST_CASE("The turned dix can win the match") {
  const Deal deal = deal_of({.upcard = "9H", .scores = {999, 990}});
  CHECK(deal.is_over());
  CHECK(deal.state().table.winner == 1);
}

TEST_CASE("Cards won in an unfinished deal are not added") {
  Deal deal = deal_of({.hand = "AS KS QS", .other = "TS", .scores = {980, 0}});
  apply_all(deal, "AS TS marriage:S");
  CHECK(deal.scores() == Scores{1000, 0});
  CHECK(deal.takings(0).cards == 0);
}

TEST_CASE("The final count wins the match only if it reaches the target") {
  CHECK(after_last_trick("JS", "9S", {889, 899}).winner == Table::kNobody);
  CHECK(after_last_trick("JS", "9S", {890, 899}).winner == 0);
  CHECK(after_last_trick("JS", "9S", {889, 900}).winner == 1);
}

TEST_CASE("If the final count carries both to 1000, the higher total wins") {
  CHECK(after_last_trick("JS", "9S", {950, 961}).winner == 1);
  CHECK(after_last_trick("9S", "JS", {961, 950}).winner == 0);
}

TEST_CASE("On equal totals the winner of the last trick wins") {
  CHECK(after_last_trick("JS", "9S", {950, 960}).winner == 0);
  CHECK(after_last_trick("9S", "JS", {960, 950}).winner == 1);
}

TEST_CASE("The target is an option") {
  CHECK(after_last_trick("JS", "9S", {390, 0}, "target=500").winner == 0);
  CHECK(after_last_trick("JS", "9S", {990, 0}, "target=1500").winner == Table::kNobody);
}

TEST_CASE("Under counting=running card points count trick by trick, and once") {
  for (const int score : {979, 980}) {
    Deal deal = deal_of({.hand = "AS", .other = "TS", .rules = "counting=running", .scores = {score, 0}});
    CHECK(gain(deal, "AS TS") == 20);
    CHECK(deal.is_over() == (score == 980));
  }
  CHECK(scores_of(after_last_trick("AS", "9S", {100, 100}, "counting=running")) == Scores{120, 100});
}

TEST_CASE("The classic preset is the standard one with five options changed") {
  CHECK(Rules::parse("card_points=11/10/4/3/2/0,double_pinochle=300,fresh_card=true,played_dix_scores=false,"
                     "must_head=trump_lead") == Rules::classic());
}

TEST_CASE("A match ends even when nothing but the last trick scores") {
  Match match(1, Rules::parse("target=200,card_points=0/0/0/0/0/0,dix=0"));
  while (!match.is_over()) match.apply(action_with_id(std::countr_zero(match.deal().legal())));
  CHECK(std::ranges::max(match.deal().scores()) == 200);
  CHECK(match.deals().size() < 40);
}

}  // namespace
}  // namespace pinochle::testing
