#include "pinochle/notation.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "pinochle/text.hpp"
#include "support/checks.hpp"

namespace pinochle::testing {
namespace {

using Catch::Matchers::StartsWith;

std::string cards_refusal(std::string_view text) {
  return refusal([&] { parse_cards(text); });
}

TEST_CASE("Actions have their documented ids and names") {
  CHECK(actions_to_text((Actions{1} << kActions) - 1) ==
        "9C JC QC KC TC AC 9D JD QD KD TD AD 9H JH QH KH TH AH 9S JS QS KS TS AS pass exchange dix run "
        "marriage:C marriage:D marriage:H marriage:S aces kings queens jacks pinochle double-aces "
        "double-kings double-queens double-jacks double-pinochle");
  for (int id = 0; id < kActions; ++id) CHECK(id_of(parse_action(to_text(action_with_id(id)))) == id);
}

TEST_CASE("Cards are read as people type them") {
  for (const std::string_view text :
       {"TS", "ts", "10s", "XS", "T♠", "♤10", "sT", "Ten of Spades", "spade ten", "ten_of_spades", " [TS] ",
        "'10♠\uFE0F'", "\uFEFFT\u00A0S", "tenspades"}) {
    INFO(text);
    CHECK(to_text(parse_card(text)) == "TS");
  }
  for (const std::string_view text : {"9D QH AC", "nd,qh,ac", "9dQhAc", "D9HQCA", "♦9; ♥Q; ♣A",
                                      "nine of diamonds, queen of hearts and ace of clubs"}) {
    INFO(text);
    CHECK(to_text(parse_cards(text)) == "9D QH AC");
  }
  CHECK(parse_cards(" , ").empty());
}

TEST_CASE("Any two cards can be told apart without a separator, with the suit first or last") {
  for (int pair = 0; pair < kFaces * kFaces; ++pair) {
    const std::vector<Card> two = {Card(pair / kFaces), Card(pair % kFaces)};
    std::string text = to_text(two[0]) + to_text(two[1]);
    REQUIRE(parse_cards(text) == two);
    std::ranges::reverse(text);
    REQUIRE(parse_cards(text) == std::vector{two[1], two[0]});
  }
}

TEST_CASE("A wrong card is named, with what is allowed") {
  CHECK(cards_refusal("AS 8S KS") ==
        "'8S' is not a card: give a rank (9 J Q K T A) and a suit (C D H S), as in QS or 10h");
  CHECK_THAT(cards_refusal("AS K"), StartsWith("'K' is not a card"));
  CHECK_THAT(cards_refusal("kings"), StartsWith("'kings' is not a card"));
  CHECK_THAT(cards_refusal("A\xFF\x01"), StartsWith("'A\\xff\\x01' is not a card"));
  CHECK(cards_refusal(std::string(1'000'000, 'z')).size() < 200);
  CHECK(cards_refusal("AS KS as A♠") == "a third AS: the deck has two copies of each card");
  CHECK(refusal([] { parse_card("AS KS"); }) == "expected one card, not 'AS KS'");
}

TEST_CASE("Suits and declarations are read in any spelling") {
  CHECK(parse_suit("Hearts") == Suit::kHearts);
  CHECK(parse_suit(" ♣ ") == Suit::kClubs);
  CHECK(refusal([] { parse_suit("HS"); }) == "'HS' is not a suit: give C, D, H or S");
  CHECK(parse_action("Double Pinochle") == Action::kDoublePinochle);
  CHECK(parse_action("double_aces") == Action::kDoubleAces);
  CHECK(parse_action("marriage in spades") == Action::kMarriageSpades);
  CHECK(parse_action("MARRIAGE:♦") == Action::kMarriageDiamonds);
  CHECK_THAT(refusal([] { parse_action("tens"); }),
             StartsWith("'tens' is not an action: give a card such as QS, or one of pass exchange dix run"));
}

TEST_CASE("A deck is read back from its text, and a short one says what is missing") {
  const Deck deck = shuffled_deck(3);
  CHECK(parse_deck(to_text(deck)) == deck);
  CHECK(refusal([&] { parse_deck(to_text(std::span(deck).first(47))); }) ==
        "a deck has 48 cards, not 47; missing: " + to_text(deck.back()));
}

TEST_CASE("Quoted text is short, printable and valid UTF-8") {
  CHECK(in_quotes("Q♠") == "'Q♠'");
  CHECK(in_quotes("a\n\xE2\x99") == "'a \\xe2\\x99'");
  CHECK(in_quotes("\xED\xA0\x80\xC0\x80") == "'\\xed\\xa0\\x80\\xc0\\x80'");
  CHECK(in_quotes("♠♠♠♠", 4) == "'♠♠...'");
}

}  // namespace
}  // namespace pinochle::testing
