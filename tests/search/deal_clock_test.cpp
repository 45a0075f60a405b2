#include "agents/parts/deal_clock.hpp"

#include <catch2/catch_test_macros.hpp>

#include "common/carried.hpp"
#include "pinochle/search/agent.hpp"
#include "support/deals.hpp"

namespace pinochle::testing {
namespace {

TEST_CASE("A deal's clock is never overdrawn, and most of it is spent, late") {
  Rng rng(1);
  for (const bool searches_playoff : {false, true}) {
    const DealClock clock = {1000, searches_playoff};
    for (int i = 0; i < 50; ++i) {
      double left = clock.ms;
      double early = 0;
      for (Deal deal(shuffled_deck(rng.next())); !deal.is_over();
           deal.apply(action_with_id(rng.pick(deal.legal())))) {
        const Table& table = deal.state().table;
        if (deal.player() != 0 || count_bits(deal.legal()) == 1 || (table.in_playoff() && !searches_playoff))
          continue;
        const double share = clock.share(table, left);
        left -= share;
        early += table.trick < kStockTricks / 2 ? share : 0;
        REQUIRE(share > 0);
        REQUIRE(left > -1e-9);
      }
      CHECK(early < 0.4 * clock.ms);
      CHECK(left < 0.3 * clock.ms);
    }
  }
}

TEST_CASE("A clock that has run out still gives a limit") {
  const DealClock clock = {10, false};
  const Table table = Deal(shuffled_deck(1)).state().table;
  CHECK(clock.usually_left(table) == 10);
  CHECK(clock.share(table, -5) > 0);
  CHECK(clock.share(table, -5) < 0.01);
}

TEST_CASE("What is carried comes back only later in the same deal, to the same seat") {
  Deal deal(shuffled_deck(1));
  Deal other(shuffled_deck(2));
  Carried<int> carried;
  carried.keep(deal.view(0), 7);
  CHECK(!carried.recall(deal.view(0)));
  for (Deal* one : {&deal, &other}) one->apply(action_with_id(std::countr_zero(one->legal())));
  CHECK(carried.recall(deal.view(0)).value_or(std::pair(View(), 0)).second == 7);
  CHECK(!carried.recall(deal.view(1)));
  CHECK(!carried.recall(other.view(0)));
}

TEST_CASE("Naming one limit lifts the others") {
  CHECK(Agent("ismcts:deal_ms=50").spec().find("iterations=0,ms=0,deal_ms=50,") != std::string::npos);
  CHECK(Agent("champion:ms=5", 0, PINOCHLE_WEIGHTS).spec().find("iterations=0,ms=5,deal_ms=0,") !=
        std::string::npos);
  CHECK(Agent("ismcts:ms=3,deal_ms=50").spec(false) == "ismcts:ms=3,deal_ms=50");
  CHECK_THROWS_AS(Agent("ismcts:deal_ms=0"), std::invalid_argument);
}

}  // namespace
}  // namespace pinochle::testing
