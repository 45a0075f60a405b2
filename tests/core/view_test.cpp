#include "pinochle/view.hpp"

#include <catch2/catch_test_macros.hpp>
#include <set>

#include "scenes.hpp"

namespace pinochle::testing {
namespace {

TEST_CASE("Changing the cards that a player has not seen does not change their view") {
  Rng rng(1);
  int other_hands = 0;
  for (int i = 0; i < 300; ++i) {
    Rules rules = random_rules(rng);
    rules.fresh_card = false;
    for (Deal deal = random_deal(rules, rng); !deal.is_over() && !deal.state().table.in_playoff();
         step(deal, rng)) {
      const int seat = rng.below(2);
      const Deal other = with_other_hidden_cards(deal, seat, rng);
      REQUIRE(other.view(seat) == deal.view(seat));
      REQUIRE(other.view(seat).position.hash() == deal.view(seat).position.hash());
      other_hands += other.view(seat ^ 1) != deal.view(seat ^ 1) ? 1 : 0;
    }
  }
  CHECK(other_hands > 5000);
}

TEST_CASE("A view's unseen cards are the opponent's concealed ones and the face-down stock") {
  Rng rng(2);
  for (int i = 0; i < 300; ++i) {
    for (Deal deal = random_deal(rng); !deal.is_over() && !deal.state().table.in_playoff(); step(deal, rng)) {
      const State& state = deal.state();
      const Cards stock = pile_of(std::span(deal.deck()).subspan(kUpcardPlace + 1 + 2 * state.table.trick));
      const int seat = rng.below(2);
      const View view = deal.view(seat);
      REQUIRE(view.position.unseen() == state.hands[seat ^ 1].concealed() + stock);
      REQUIRE(view.position.face_down_stock() == stock.size());
      REQUIRE(view.position == state.position(seat));
      REQUIRE(view.legal() == (seat == deal.player() ? deal.legal() : 0));
    }
  }
}

TEST_CASE("A sample gives back its view at every moment, under all rules and after a win on the spot") {
  Rng rng(3);
  int early_wins = 0;
  for (int i = 0; i < 1500; ++i) {
    Deal deal = i % 2 == 0 ? random_deal(rng) : Deal(random_deck(rng), Rules::classic());
    for (;; step(deal, rng)) {
      const int seat = rng.below(2);
      const View view = deal.view(seat);
      const Deal sample = view.sample(rng.next());
      REQUIRE(sample.view(seat) == view);
      REQUIRE(sample.state().broken_invariant(deal.rules()).empty());
      if (deal.is_over()) break;
    }
    early_wins += deal.state().table.trick < kStockTricks ? 1 : 0;
  }
  CHECK(early_wins > 100);
}

TEST_CASE("Under fresh_card a sample does not deal a card that a meld has shown to be missing") {
  Rng rng(5);
  for (int i = 0; i < 40; ++i) {
    Deal deal = after_a_trick({.hand = "KS QS JC JD JH JS JD", .rules = "classic"});
    meld(deal, "marriage:S");
    meld(deal, "jacks");
    // It takes the second JD, so there is no second QS to take.
    apply_all(deal, "pinochle");
    REQUIRE(deal.history()[8].denied == parse_card("QS").bit());
    for (; !deal.is_over(); step(deal, rng)) REQUIRE(deal.view(1).sample(rng.next()).view(1) == deal.view(1));
  }
}

TEST_CASE("A sample depends on its seed alone") {
  Rng rng(4);
  const View view = deal_at(5, 1, rng).view(0);
  std::set<Deck> decks;
  for (int seed = 0; seed < 50; ++seed) decks.insert(view.sample(seed).deck());
  CHECK(decks.size() == 50);
  CHECK(view.sample(3) == view.sample(3));
}

}  // namespace
}  // namespace pinochle::testing
