#include "pinochle/deal.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "scenes.hpp"
#include "support/checks.hpp"

namespace pinochle::testing {
namespace {

// Plays at random, and checks State's invariants before the first action and after each.
void check_random_deals(std::uint64_t seed, int deals) {
  Rng rng(seed);
  std::int64_t actions = 0;
  int won_on_the_spot = 0;
  for (int deal = 0; deal < deals; ++deal) {
    const Rules rules = random_rules(rng);
    const Scores scores = random_scores(rules, rng);
    State state = State::dealt(shuffled_deck(rng.next()), rules, deal % 2, scores);
    for (;; ++actions) {
      if (const std::string_view broken = state.broken_invariant(rules); !broken.empty())
        FAIL("deal " << deal << " under " << rules.spec() << ": " << broken);
      if (state.is_over()) break;
      state.apply(action_with_id(rng.pick(state.legal(rules))), rules);
    }
    won_on_the_spot += state.table.trick < kTricks ? 1 : 0;
  }
  CAPTURE(deals, actions, won_on_the_spot);
  CHECK((won_on_the_spot > deals / 10 && won_on_the_spot < deals / 2));
}

TEST_CASE("The invariants hold after each action of random deals under random rules") {
  check_random_deals(1, 50'000);
}

TEST_CASE("The invariants hold in a hundred million deals", "[.soak]") { check_random_deals(2, 100'000'000); }

TEST_CASE("Each kind of broken state is noticed") {
  const auto broken = [](auto damage) {
    State state = after_a_trick({.hand = "AS AS KS"}).state();
    damage(state);
    return std::string(state.broken_invariant({}));
  };
  CHECK(broken([](State&) {}).empty());
  CHECK(broken([](State& s) { s.stock.set(5, parse_card("AS")); }) == "a card has a third copy");
  CHECK(broken([](State& s) { s.hands[0].held.remove(parse_card("KS")); }) ==
        "a hand has the wrong number of cards");
  CHECK(broken([](State& s) { s.hands[1].face_up = cards("AS"); }) == "a face-up card is not held");
  CHECK(broken([](State& s) { s.hands[0].served[0] = cards("KS"); }) == "a melded card is not face up");
  CHECK(broken([](State& s) { ++s.table.card_points[1]; }) == "card points do not add up");
  CHECK(broken([](State& s) { s.table.trump = Suit::kClubs; }) == "the upcard is not a trump");
  CHECK(broken([](State& s) { s.table.scores[1] = 1000; }) == "the winner does not fit the scores");
}

TEST_CASE("A deal's takings are those of its actions, and no score falls but by rounding") {
  Rng rng(3);
  for (int i = 0; i < 3000; ++i) {
    Deal deal = random_deal(rng);
    const Rules& rules = deal.rules();
    Scores melds{};
    while (!deal.is_over()) {
      const Scores before = deal.scores();
      const int seat = deal.player();
      const Action action = eager_action(deal.state(), rules, rng);
      deal.apply(action);
      const int rounded_off = rules.rounding && deal.is_over() ? 6 : 0;
      for (const int player : {0, 1}) REQUIRE(deal.scores()[player] >= before[player] - rounded_off);
      if (action > Action::kDix) melds[seat] += deal.scores()[seat] - before[seat];
    }
    const int dixes = deal.takings(0).dixes + deal.takings(1).dixes;
    REQUIRE((dixes == 0 || dixes == rules.dix || dixes == 2 * rules.dix));
    REQUIRE(melds == Scores{deal.takings(0).melds, deal.takings(1).melds});
  }
}

TEST_CASE("An illegal action is refused by name, and changes nothing") {
  Deal deal = after_a_trick({.hand = "KS QS"});
  const Deal before = deal;
  CHECK(refusal([&] { deal.apply(Action::kRun); }) ==
        "run is not legal: player 0 may choose from pass marriage:S");
  CHECK(refusal([&] { deal.apply(action_with_id(200)); }) == "there is no action 200");
  CHECK(deal == before);
  Deal over = deal_of({.upcard = "9H", .scores = {0, 990}});
  CHECK(refusal([&] { over.apply(Action::kPass); }) == "pass is not legal: the deal is over");
}

TEST_CASE("A deal refuses a wrong deck, dealer, score or seat") {
  using Catch::Matchers::StartsWith;
  const Deck deck = shuffled_deck(1);
  CHECK_THAT(refusal([] { return Deal(Deck{}); }), StartsWith("a third 9C"));
  CHECK(refusal([] { return Deal(Deck{Card(24)}); }) == "there is no card 24");
  CHECK(refusal([&] { return Deal(deck, {}, 2); }) == "dealer must be 0 or 1, not 2");
  CHECK_THAT(refusal([&] { return Deal(deck, {}, 1, {0, 1000}); }),
             StartsWith("a starting score must be from 0 to 999"));
  CHECK_THAT(refusal([&] { return Deal(deck, {}, 1, {-1, 0}); }), StartsWith("a starting score"));
  CHECK(refusal([&] { return Deal(deck).view(-1); }) == "player must be 0 or 1, not -1");
}

TEST_CASE("A deal refuses rules whose values were set past their limits") {
  const auto with = [](const Rules& rules) { return refusal([&] { return Deal(shuffled_deck(1), rules); }); };
  CHECK(with({.target = 100'000}) == "target must be from 1 to 30000, not 100000");
  CHECK(with({.card_points = {0, 0, 0, 0, 0, 101}}) == "a card's points must be from 0 to 100, not 101");
  CHECK(with({.run = -1}) == "a meld's points must be from 0 to 2000, not -1");
  CHECK(with({.set_points = {70'000}}) == "a meld's points must be from 0 to 2000, not 70000");
}

TEST_CASE("A seed gives the same deck everywhere") {
  // SplitMix64's first output from a state of zero.
  CHECK(Rng(0).next() == 0xE220A8397B1DCDAF);
  CHECK(to_text(shuffled_deck(7)) ==
        "9D TD 9S JD AC TC JD JS AD TS 9H JS QS TS QC KC AS QD KC JH 9H 9C AD KH "
        "AH TC JC 9S TD TH KS QH AS QH KH TH AH JC QD QC 9D KS AC KD JH QS 9C KD");
}

TEST_CASE("Seeds in a row put every card in every place equally often") {
  Frequencies counts;
  Frequencies even;
  for (int key = 0; key < kDeckSize * kFaces; ++key) even[key] = 1;
  for (int seed = 0; seed < 100'000; ++seed) {
    const int place = seed % kDeckSize;
    ++counts[place * kFaces + shuffled_deck(seed)[place].id()];
  }
  CHECK(fits(counts, even));
}

}  // namespace
}  // namespace pinochle::testing
