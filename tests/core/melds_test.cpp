// The sentences of docs/reference/rules.md on melds, the dix and the two copies of a card.
#include <catch2/catch_test_macros.hpp>

#include "scenes.hpp"

namespace pinochle::testing {
namespace {

struct MeldRow {
  std::string_view action;
  std::string_view hand;
  int points;
  std::string_view option;
};

constexpr std::array<MeldRow, 16> kMeldTable = {{
    {"run", "AH TH KH QH JH", 150, "run"},
    {"marriage:H", "KH QH", 40, "trump_marriage"},
    {"marriage:C", "KC QC", 20, "marriage"},
    {"marriage:D", "KD QD", 20, "marriage"},
    {"marriage:S", "KS QS", 20, "marriage"},
    {"aces", "AC AD AH AS", 100, "aces"},
    {"kings", "KC KD KH KS", 80, "kings"},
    {"queens", "QC QD QH QS", 60, "queens"},
    {"jacks", "JC JD JH JS", 40, "jacks"},
    {"pinochle", "QS JD", 40, "pinochle"},
    {"double-aces", "AC AD AH AS AC AD AH AS", 200, "double_aces"},
    {"double-kings", "KC KD KH KS KC KD KH KS", 160, "double_kings"},
    {"double-queens", "QC QD QH QS QC QD QH QS", 120, "double_queens"},
    {"double-jacks", "JC JD JH JS JC JD JH JS", 80, "double_jacks"},
    {"double-pinochle", "QS JD QS JD", 80, "double_pinochle"},
    {"dix", "9H", 10, "dix"},
}};

std::string face_up_in(const Deal& deal) { return to_text(deal.view(1).position.other.held); }

TEST_CASE("Each meld needs all its cards, shows them and scores its points") {
  for (const MeldRow& row : kMeldTable) {
    INFO(row.action);
    Deal deal = after_a_trick({.hand = row.hand});
    CHECK(gain(deal, row.action) == row.points);
    CHECK(face_up_in(deal) == to_text(cards(row.hand)));
    const std::vector<Card> all = parse_cards(row.hand);
    for (const Card card : all) {
      const std::string short_of_one = to_text(cards(row.hand) - Cards(card.bit(), 0));
      REQUIRE_FALSE(may(after_a_trick({.hand = short_of_one}), row.action));
    }
  }
}

TEST_CASE("Each meld's points are an option") {
  for (const MeldRow& row : kMeldTable) {
    const std::string spec = std::string(row.option) + "=777";
    for (const MeldRow& declared : kMeldTable) {
      Deal deal = after_a_trick({.hand = declared.hand, .rules = spec});
      REQUIRE(gain(deal, declared.action) == (declared.option == row.option ? 777 : declared.points));
    }
  }
}

TEST_CASE("A run must be in trump") { CHECK_FALSE(may(after_a_trick({.hand = "AS TS KS QS JS"}), "run")); }

TEST_CASE("The winner declares one meld, and the loser none") {
  Deal deal = after_a_trick({.hand = "KS QS JD", .other = "KD QD"});
  CHECK(actions_to_text(deal.legal()) == "pass marriage:S pinochle");
  apply_all(deal, "pinochle");
  CHECK(deal.player() == 0);
  CHECK(deal.legal() == deal.state().hands[0].held.any());
}

TEST_CASE("Melded cards stay in the hand and may be played") {
  Deal deal = after_a_trick({.hand = "KS QS"});
  apply_all(deal, "marriage:S");
  CHECK(deal.state().hands[0].held.size() == 12);
  apply_all(deal, "KS");
  CHECK(face_up_in(deal) == "QS");
}

TEST_CASE("A card serves once in each class") {
  Deal deal = after_a_trick({.hand = "AS TS KS QS JS JD QC QD QH", .upcard = "TS"});
  for (const std::string_view action : {"marriage:S", "run", "pinochle", "queens"}) {
    meld(deal, action);
    CHECK_FALSE(may(deal, action));
  }
  CHECK(deal.scores()[0] == 40 + 150 + 40 + 60);
}

TEST_CASE("Three melded queens and a new one do not score again") {
  Deal deal = after_a_trick({.hand = "QC QD QH QS", .stock = "QS"});
  meld(deal, "queens");
  CHECK_FALSE(may(deal, "queens"));
}

TEST_CASE("A single never grows into a double, but the other copies make a second single") {
  Deal deal = after_a_trick({.hand = "QS JD QS JD"});
  meld(deal, "pinochle");
  CHECK_FALSE(may(deal, "double-pinochle"));
  CHECK(meld(deal, "pinochle") == 40);
  CHECK_FALSE(may(deal, "pinochle"));
}

TEST_CASE("A double uses up both singles") {
  Deal deal = after_a_trick({.hand = "QS JD QS JD"});
  meld(deal, "double-pinochle");
  CHECK(actions_to_text(deal.legal()) == "pass");
}

TEST_CASE("A run uses up its king and queen for marriages") {
  Deal deal = after_a_trick({.hand = "AH TH KH QH JH"});
  meld(deal, "run");
  CHECK_FALSE(may(deal, "marriage:H"));
}

TEST_CASE("The trump marriage first and the run later scores both in full") {
  Deal deal = after_a_trick({.hand = "AH TH KH QH JH"});
  CHECK(meld(deal, "marriage:H") == 40);
  CHECK(meld(deal, "run") == 150);
}

Deal with_marriage_and_jacks(std::string_view more, std::string_view rules) {
  const std::string hand = "KS QS JC JD JH JS " + std::string(more);
  Deal deal = after_a_trick({.hand = hand, .rules = rules});
  meld(deal, "marriage:S");
  meld(deal, "jacks");
  return deal;
}

TEST_CASE("A meld needs no new card") {
  Deal deal = with_marriage_and_jacks("", "standard");
  CHECK(gain(deal, "pinochle") == 40);
}

TEST_CASE("Under fresh_card a meld needs a card that has not been melded") {
  CHECK_FALSE(may(with_marriage_and_jacks("", "fresh_card=on"), "pinochle"));
}

TEST_CASE("Under fresh_card the first card in the table's order gives its unmelded copy") {
  Deal both = with_marriage_and_jacks("QS JD", "fresh_card=on");
  apply_all(both, "pinochle");
  CHECK(face_up_in(both) == "JC JD JH JS QS QS KS");
  Deal jack = with_marriage_and_jacks("JD", "fresh_card=on");
  apply_all(jack, "pinochle");
  CHECK(face_up_in(jack) == "JC JD JD JH JS QS KS");
}

TEST_CASE("Under fresh_card the card taken in the exchange counts as unmelded") {
  Deal deal = after_a_trick({.hand = "9H KC KD KH KS", .upcard = "QH", .rules = "fresh_card=on"});
  meld(deal, "exchange kings");
  CHECK(gain(deal, "marriage:H") == 40);
}

TEST_CASE("The winner may exchange a concealed dix for the upcard, scoring 10") {
  Deal deal = after_a_trick({.hand = "9H", .upcard = "AH"});
  CHECK(gain(deal, "exchange") == 10);
  CHECK(to_text(deal.state().stock.upcard()) == "9H");
  CHECK(deal.state().hands[0].held.count(parse_card("9H")) == 0);
  CHECK(face_up_in(deal) == "AH");
  CHECK_FALSE(may(after_a_trick({.hand = "9S", .other = "9H"}), "exchange"));
}

TEST_CASE("There is no exchange when the upcard is a dix") {
  CHECK(actions_to_text(after_a_trick({.hand = "9H", .upcard = "9H"}).legal()) == "pass dix");
  Deal deal = after_a_trick({.hand = "9H 9H"});
  apply_all(deal, "exchange");
  CHECK(actions_to_text(deal.legal()) == "pass dix");
}

TEST_CASE("The exchange is not the trick's meld, and the card taken may be melded at once") {
  Deal deal = after_a_trick({.hand = "9H KH", .upcard = "QH"});
  CHECK(gain(deal, "exchange marriage:H") == 50);
}

TEST_CASE("A dix scores when it is played to a trick, won or lost") {
  for (const std::string_view reply : {"AS", "AH"}) {
    Deal deal = deal_of({.hand = "9H", .other = reply});
    CHECK(gain(deal, "9H") == 10);
    CHECK(gain(deal, reply) == 0);
  }
  for (const std::string_view lead : {"AS", "AH"}) {
    Deal deal = deal_of({.hand = lead, .other = "9H"});
    apply_all(deal, std::string(lead) + " 9H");
    CHECK(deal.scores() == Scores{0, 10});
  }
}

TEST_CASE("Under played_dix_scores=off a played dix scores nothing") {
  Deal deal = deal_of({.hand = "9H", .rules = "played_dix_scores=off"});
  CHECK(gain(deal, "9H") == 0);
}

TEST_CASE("Each dix scores once, and a shown one can no longer be exchanged") {
  Deal deal = after_a_trick({.hand = "9H"});
  meld(deal, "dix");
  CHECK(actions_to_text(deal.legal()) == "pass");
  CHECK(gain(deal, "pass 9H") == 0);
}

TEST_CASE("No dix scores after trick 12") {
  State state = playoff_with("9H AS", "9H KS");
  for (const std::string_view card : {"9H", "9H"}) state.apply(parse_action(card), {});
  CHECK(state.table.scores == std::array<std::uint16_t, 2>{});
}

TEST_CASE("A play gives up the copy that became known first") {
  Deal deal = after_a_trick({.hand = "KS QS QS KS"});
  meld(deal, "marriage:S", "QS");
  CHECK(face_up_in(deal) == "KS");
  CHECK(may(deal, "marriage:S"));
}

TEST_CASE("A meld takes the first copy that is still free in its class") {
  Deal deal = after_a_trick({.hand = "KS QS QS KS JD"});
  meld(deal, "marriage:S");
  meld(deal, "pinochle");
  CHECK(face_up_in(deal) == "JD QS KS");
  meld(deal, "marriage:S");
  CHECK(face_up_in(deal) == "JD QS QS KS KS");
}

TEST_CASE("A card taken in the exchange comes before its concealed copy") {
  Deal deal = after_a_trick({.hand = "9H AH", .upcard = "AH"});
  apply_all(deal, "exchange pass AH");
  CHECK(face_up_in(deal).empty());
}

TEST_CASE("Of a shown dix and a concealed one, the shown one is played first") {
  Deal deal = after_a_trick({.hand = "9H 9H"});
  CHECK(meld(deal, "dix", "9H") == 10);
  CHECK(deal.scores()[0] == 10);
  CHECK(gain(deal, "pass 9H") == 10);
}

TEST_CASE("Of a shown dix and a concealed one, the concealed one is exchanged") {
  Deal deal = after_a_trick({.hand = "9H 9H"});
  meld(deal, "dix");
  CHECK(gain(deal, "exchange") == 10);
  CHECK(face_up_in(deal) == "9H TH");
  CHECK_FALSE(may(deal, "dix"));
}

}  // namespace
}  // namespace pinochle::testing
