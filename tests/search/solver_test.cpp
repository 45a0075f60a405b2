#include "pinochle/search/solver.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <string>

#include "support/plain_solver.hpp"
#include "support/playoffs.hpp"
#include "support/vectors.hpp"

namespace pinochle::testing {
namespace {

using Solved = Solver::Outcome;

Playoff playoff_of(const Vector& vector) {
  return {vector.cards("leader"), vector.cards("other"), parse_suit(vector.text("trump")), {}};
}

std::string describe(const Playoff& playoff, const Rules& rules) {
  return to_text(playoff.leader) + " | " + to_text(playoff.other) + " | trump " + to_text(playoff.trump) +
         (playoff.led ? " | led " + to_text(*playoff.led) : "") + " | " + rules.spec();
}

// What the leader gets by a card, given what the next leader gets after it.
Solved backed_up(const Played& played, Solved rest, const Rules& rules) {
  if (played.next.other.empty()) rest = {0, true};
  if (!played.lead_changed) return {played.points + rest.points, rest.last_trick};
  return {points_in(played.next, rules) - rest.points, !rest.last_trick};
}

Solved minimax(const Playoff& playoff, const Rules& rules) {
  std::vector<Solved> outcomes;
  for (const int card : BitsOf(legal_in(playoff, rules))) {
    const Played played = play(playoff, Card(card), rules);
    outcomes.push_back(backed_up(played, minimax(played.next, rules), rules));
  }
  if (outcomes.empty()) return {};
  return playoff.led ? std::ranges::min(outcomes) : std::ranges::max(outcomes);
}

std::array<int, kFaces> plain_action_points(PlainSolver& plain, const Playoff& playoff, const Rules& rules) {
  std::array<int, kFaces> values{};
  values.fill(-1);
  for (const int card : BitsOf(legal_in(playoff, rules))) {
    const Played played = play(playoff, Card(card), rules);
    values[card] = backed_up(played, {plain.points(played.next)}, rules).points;
  }
  return values;
}

// One solver meets every playoff and every change of rules, so its table is warm.
template <class Check>
void for_seeded_playoffs(std::uint64_t seed, int count, int max_tricks, Check check) {
  Rng rng(seed);
  Solver solver{Rules()};
  for (int round = 0; round < 24; ++round) {
    const Rules rules = random_playoff_rules(rng);
    solver.set_rules(rules);
    PlainSolver plain(rules);
    for (int i = 0; i < count; ++i) {
      const Playoff playoff = random_playoff(rng, 1 + rng.below(max_tricks));
      INFO(describe(playoff, rules));
      check(solver, plain, playoff, rules);
    }
  }
}

TEST_CASE("Both solvers find the points of every recorded playoff") {
  const std::vector<Vector> vectors = read_vectors("playoffs.jsonl");
  REQUIRE(vectors.size() == 260);
  Solver solver{Rules()};
  for (const Vector& vector : vectors) {
    INFO(vector.line());
    solver.set_rules(vector.rules());
    REQUIRE(solver.points(playoff_of(vector)) == vector.number("points"));
    REQUIRE(PlainSolver(vector.rules()).points(playoff_of(vector)) == vector.number("points"));
  }
}

TEST_CASE("Small playoffs have the points and the last trick of bare minimax") {
  for_seeded_playoffs(1, 300, 5,
                      [](Solver& solver, PlainSolver& plain, const Playoff& playoff, const Rules& rules) {
                        const Solved expected = minimax(playoff, rules);
                        REQUIRE(solver.outcome(playoff) == expected);
                        REQUIRE(plain.points(playoff) == expected.points);
                      });
}

TEST_CASE("Playoffs of every size have the plain solver's points, whatever the guess") {
  Rng guesses(2);
  for_seeded_playoffs(3, 30, kHandSize,
                      [&](Solver& solver, PlainSolver& plain, const Playoff& playoff, const Rules&) {
                        const int expected = plain.points(playoff);
                        REQUIRE(solver.points(playoff, guesses.below(600) - 100) == expected);
                        REQUIRE(solver.points(playoff) == expected);
                      });
}

TEST_CASE("Each card has the plain solver's points, and the best is the first that keeps the value") {
  for_seeded_playoffs(4, 100, 9,
                      [](Solver& solver, PlainSolver& plain, const Playoff& playoff, const Rules& rules) {
                        const std::array<int, kFaces> expected = plain_action_points(plain, playoff, rules);
                        REQUIRE(solver.best(playoff).id() ==
                                std::ranges::find(expected, plain.points(playoff)) - expected.begin());
                        REQUIRE(solver.action_points(playoff) == expected);
                      });
}

TEST_CASE("The best line is legal, takes the points, and is the same from an empty table") {
  for_seeded_playoffs(5, 10, kHandSize,
                      [](Solver& solver, PlainSolver&, const Playoff& playoff, const Rules& rules) {
                        const std::vector<Card> line = solver.line(playoff);
                        REQUIRE(line == Solver(rules).line(playoff));
                        Playoff rest = playoff;
                        bool on_lead = true;
                        int taken = 0;
                        for (const Card card : line) {
                          REQUIRE((legal_in(rest, rules) & card.bit()) != 0);
                          const Played played = play(rest, card, rules);
                          on_lead = on_lead != played.lead_changed;
                          taken += on_lead ? played.points : 0;
                          rest = played.next;
                        }
                        REQUIRE(rest.other.empty());
                        REQUIRE(taken == solver.points(playoff));
                      });
}

TEST_CASE("A finished playoff has no points and no cards to play") {
  Solver solver{Rules()};
  REQUIRE(solver.points({}) == 0);
  REQUIRE(solver.outcome({}) == Solved{0, false});
  REQUIRE(solver.line({}).empty());
  REQUIRE(std::ranges::max(solver.action_points({})) == -1);
}

TEST_CASE("The largest card points do not overflow") {
  Rules rules;
  rules.card_points.fill(kMaxCardPoints);
  const Cards clubs = Cards::both_of(faces_of(Suit::kClubs));
  const Cards spades = Cards::both_of(faces_of(Suit::kSpades));
  Solver solver(rules);
  REQUIRE(solver.points({clubs, spades, Suit::kClubs, {}}) == 24 * kMaxCardPoints + kLastTrickPoints);
  REQUIRE(solver.points({clubs, spades, Suit::kSpades, {}}) == 0);
}

TEST_CASE("Rules that do not touch the playoff keep the table") {
  const Playoff playoff = playoff_of(read_vectors("playoffs.jsonl").front());
  Rules rules;
  Solver solver(rules);
  const int points = solver.points(playoff);
  const std::uint64_t first = solver.positions();
  rules.target = 500;
  solver.set_rules(rules);
  REQUIRE(solver.points(playoff) == points);
  REQUIRE(solver.positions() - first < first / 2);
}

}  // namespace
}  // namespace pinochle::testing
