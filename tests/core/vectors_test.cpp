#include "support/vectors.hpp"

#include <catch2/catch_test_macros.hpp>

#include "pinochle/deal.hpp"

namespace pinochle::testing {
namespace {

Deal replay(const Vector& vector) {
  INFO(vector.line());
  Deal deal(parse_deck(vector.text("deck")), vector.rules(), vector.number("dealer"),
            vector.scores("scores"));
  const std::vector<std::string> actions = vector.words("actions");
  const std::vector<std::string> legal = vector.words("legal");
  for (std::size_t i = 0; i < actions.size(); ++i) {
    REQUIRE(actions_to_text(deal.legal()) == actions_to_text(std::stoull(legal[i], nullptr, 16)));
    deal.apply(parse_action(actions[i]));
  }
  REQUIRE(deal.is_over());
  REQUIRE(deal.scores() == vector.scores("final_scores"));
  REQUIRE(deal.state().table.winner ==
          (vector.text("winner") == "null" ? Table::kNobody : vector.number("winner")));
  return deal;
}

TEST_CASE("Every recorded deal has the same legal actions, scores and winner") {
  const std::vector<Vector> vectors = read_vectors("deals.jsonl");
  REQUIRE(vectors.size() == 155);
  for (const Vector& vector : vectors) replay(vector);
}

TEST_CASE("So has every deal with a free dix, rounding or a raised pinochle") {
  const std::vector<Vector> vectors = read_vectors("american.jsonl");
  REQUIRE(vectors.size() == 60);
  for (const Vector& vector : vectors) replay(vector);
}

TEST_CASE("The rulebook's example ends 190 to 300, with cards 160 to 90") {
  const Deal deal = replay(read_vectors("worked-example.jsonl").front());
  CHECK(deal.scores() == Scores{190, 300});
  CHECK(deal.takings(0).cards + deal.takings(1).cards == 250);
  CHECK(std::max(deal.takings(0).cards, deal.takings(1).cards) == 160);
}

TEST_CASE("Perft counts match") {
  for (const Vector& vector : read_vectors("perft.jsonl")) {
    Deal deal(parse_deck(vector.text("deck")));
    for (const std::string& action : vector.words("actions")) deal.apply(parse_action(action));
    int depth = 0;
    for (const std::string& count : vector.words("counts")) {
      CHECK(perft(deal.state(), deal.rules(), ++depth) == std::stoull(count));
    }
  }
}

}  // namespace
}  // namespace pinochle::testing
