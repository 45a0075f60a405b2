// The sentences of docs/reference/rules.md on the deal, the tricks and the draws.
#include <catch2/catch_test_macros.hpp>

#include "pinochle/match.hpp"
#include "scenes.hpp"

namespace pinochle::testing {
namespace {

int taker_of(std::string_view led, std::string_view reply) {
  Deal deal = deal_of({.hand = led, .other = reply, .upcard = "JH"});
  apply_all(deal, led);
  apply_all(deal, reply);
  return deal.player();
}

std::string replies_to(std::string_view led, std::string_view hand, std::string_view spec = "standard") {
  const Rules rules = Rules::parse(spec);
  State state = playoff_with(std::string(led) + " 9D 9D", hand);
  state.apply(parse_action(led), rules);
  return actions_to_text(state.legal(rules));
}

TEST_CASE("There are 48 cards, two each of six ranks in four suits") {
  const Deck deck = shuffled_deck(5);
  for (const char rank : std::string_view("ATKQJ9")) {
    for (const char suit : std::string_view("CDHS"))
      REQUIRE(std::ranges::count(deck, parse_card(std::string{rank, suit})) == 2);
  }
  REQUIRE(deck.size() == 48);
}

TEST_CASE("The cards rank A T K Q J 9") {
  const std::vector<std::string_view> order = split("AS TS KS QS JS 9S", " ");
  for (std::size_t led = 0; led < order.size(); ++led) {
    for (std::size_t reply = 0; reply < order.size(); ++reply)
      REQUIRE(taker_of(order[led], order[reply]) == (reply < led ? 1 : 0));
  }
}

TEST_CASE("Each player gets 12 cards, the next names trump, and the other 23 are the stock") {
  const Deck deck = shuffled_deck(1);
  for (const int dealer : {0, 1}) {
    const State state = Deal(deck, {}, dealer).state();
    CHECK(state.hands[dealer ^ 1].held == pile_of(std::span(deck).first(12)));
    CHECK(state.hands[dealer].held == pile_of(std::span(deck).subspan(12, 12)));
    CHECK(state.stock.upcard() == deck[24]);
    CHECK(state.table.trump == deck[24].suit());
    for (int slot = 0; slot < 23; ++slot) REQUIRE(state.stock.at(slot) == deck[25 + slot]);
  }
}

TEST_CASE("If the upcard is a nine, the dealer scores 10 at once") {
  CHECK(deal_of({.upcard = "9D"}).scores() == Scores{0, 10});
  CHECK(Deal(deal_of({.upcard = "9D"}).deck(), {}, 0).scores() == Scores{10, 0});
  CHECK(deal_of({.upcard = "JD"}).scores() == Scores{0, 0});
}

TEST_CASE("The non-dealer leads first") {
  CHECK(Deal(shuffled_deck(1), {}, 1).player() == 0);
  CHECK(Deal(shuffled_deck(1), {}, 0).player() == 1);
}

TEST_CASE("The deal alternates, and scores carry over until the match is won") {
  Rng rng(1);
  Match match(7);
  while (!match.is_over()) match.apply(action_with_id(rng.pick(match.deal().legal())));
  const std::vector<Deal>& deals = match.deals();
  REQUIRE(deals.size() > 2);
  for (std::size_t i = 0; i < deals.size(); ++i) {
    CHECK(deals[i].state().table.dealer == (i + 1) % 2);
    CHECK(deals[i].deck() == shuffled_deck(derive_seed(7, i)));
    CHECK(deals[i].start_scores() == (i == 0 ? Scores{} : deals[i - 1].scores()));
    CHECK((std::ranges::max(deals[i].scores()) >= 1000) == (i + 1 == deals.size()));
  }
}

TEST_CASE("A trick goes to the higher trump, else to the higher card of the suit led") {
  CHECK(taker_of("AS", "9H") == 1);
  CHECK(taker_of("9H", "AS") == 0);
  CHECK(taker_of("KH", "TH") == 1);
  CHECK(taker_of("TH", "KH") == 0);
  CHECK(taker_of("9C", "AS") == 0);
  CHECK(taker_of("9S", "AC") == 0);
}

TEST_CASE("Of two identical cards the first wins") {
  CHECK(taker_of("AS", "AS") == 0);
  CHECK(taker_of("QH", "QH") == 0);
}

TEST_CASE("In the stock phase nobody has to follow suit") {
  Deal deal = deal_of({.hand = "KS", .other = "AS 9S AH AC"});
  CHECK(deal.legal() == deal.state().hands[0].held.any());
  apply_all(deal, "KS");
  CHECK(deal.legal() == deal.state().hands[1].held.any());
}

TEST_CASE("Passing is an action even when it is the only choice") {
  const Deal deal = after_a_trick({});
  CHECK(actions_to_text(deal.legal()) == "pass");
  CHECK(deal.state().hands[0].held.size() == 11);
}

TEST_CASE("The winner draws first, then the loser, and the winner leads") {
  Deal deal = deal_of({.hand = "9S", .other = "AS", .stock = "KH QH"});
  const State before = deal.state();
  apply_all(deal, "9S AS pass");
  CHECK(deal.state().hands[1].held == before.hands[1].held - cards("AS") + cards("KH"));
  CHECK(deal.state().hands[0].held == before.hands[0].held - cards("9S") + cards("QH"));
  CHECK(deal.player() == 1);
}

TEST_CASE("Both draw in secret") {
  Deal one = deal_of({.hand = "AS", .other = "9S", .stock = "KH QH"});
  Deck deck = one.deck();
  std::swap(deck[kUpcardPlace + 1], deck.back());
  Deal two(deck);
  apply_all(one, "AS 9S pass");
  apply_all(two, "AS 9S pass");
  CHECK(one.view(1) == two.view(1));
  CHECK(one.view(0) != two.view(0));
}

TEST_CASE("The winner of trick 12 still melds and takes the last stock card, and the loser the upcard") {
  Deal deal = after_a_trick({.hand = "KS QS", .upcard = "TC"});
  for (int trick = 1; trick < 12; ++trick) meld(deal, "pass");
  const State before = deal.state();
  CHECK(gain(deal, "marriage:S") == 20);
  CHECK(deal.state().hands[0].held == before.hands[0].held + Cards(deal.deck().back().bit(), 0));
  CHECK(deal.state().hands[1].held == before.hands[1].held + cards("TC"));
  CHECK(deal.player() == 0);
}

TEST_CASE("The playoff has no melds") {
  State state = playoff_with("AS KC QC", "9S 9C 9C");
  for (const std::string_view card : {"AS", "9S"}) state.apply(parse_action(card), {});
  CHECK(actions_to_text(state.legal({})) == "QC KC");
}

TEST_CASE("In the playoff the second player must follow suit") {
  CHECK(replies_to("TS", "9S KS AH") == "9S KS");
  CHECK(replies_to("TS", "9S TS AH") == "9S TS");
}

TEST_CASE("The second player must win if a card of the suit can") {
  CHECK(replies_to("KS", "9S TS AS") == "TS AS");
  CHECK(replies_to("KH", "KH TH AS") == "TH");
}

TEST_CASE("Without the suit they must trump") { CHECK(replies_to("AS", "9H AH AC") == "9H AH"); }

TEST_CASE("With neither the suit nor a trump they play anything") {
  CHECK(replies_to("AS", "9C AC AD") == "9C AC AD");
  CHECK(replies_to("9H", "9C AC AS") == "9C AC AS");
}

TEST_CASE("Under must_head=trump_lead only a trump lead has to be headed") {
  CHECK(replies_to("KS", "9S AS AH", "must_head=trump_lead") == "9S AS");
  CHECK(replies_to("KH", "9H AH AS", "must_head=trump_lead") == "AH");
  CHECK(replies_to("KS", "9H AH AC", "must_head=trump_lead") == "9H AH");
}

TEST_CASE("In the playoff both hands are known") {
  Rng rng(2);
  const Deal deal = deal_at(12, 0, rng);
  for (const int seat : {0, 1}) {
    CHECK(deal.view(seat).position.other == deal.state().hands[seat ^ 1]);
    CHECK(deal.view(seat).position.unseen().empty());
  }
}

}  // namespace
}  // namespace pinochle::testing
