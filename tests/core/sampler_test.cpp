#include "pinochle/sampler.hpp"

#include <catch2/catch_test_macros.hpp>

#include "support/checks.hpp"
#include "support/deals.hpp"

namespace pinochle::testing {
namespace {

// Counts every way to lay `slots` of these physical cards in a row.
void count_orders(const std::vector<Card>& copies, int slots, std::uint64_t key, Frequencies& counts) {
  if (slots == 0) ++counts[key];
  for (std::size_t i = 0; slots > 0 && i < copies.size(); ++i) {
    std::vector<Card> rest = copies;
    rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(i));
    count_orders(rest, slots - 1, key * kFaces + copies[i].id(), counts);
  }
}

Frequencies orders_of(Cards pile, int slots) {
  Frequencies counts;
  count_orders(parse_cards(to_text(pile)), slots, 0, counts);
  return counts;
}

bool fits_position(const State& world, const Position& position, const Rules& rules) {
  return world.position(position.seat) == position && world.broken_invariant(rules).empty();
}

TEST_CASE("Sampled worlds keep all that the player knows, face-up cards and the upcard included") {
  Rng rng(1);
  for (int i = 0; i < 500; ++i) {
    for (Deal deal = random_deal(rng); !deal.is_over(); step(deal, rng)) {
      const int seat = rng.below(2);
      const Position position = deal.state().position(seat);
      const Sampler sampler(position);
      REQUIRE(fits_position(sampler(rng), position, deal.rules()));
      if (position.table.in_playoff()) continue;
      const Hand& hand = deal.state().hands[seat ^ 1];
      const State given = sampler.with(hand.concealed(), rng);
      REQUIRE((given.hands[seat ^ 1] == hand && fits_position(given, position, deal.rules())));
    }
  }
}

TEST_CASE("Enumerated worlds have the weights of the physical cards, and a limit gives all or none") {
  Rng rng(2);
  for (int i = 0; i < 30; ++i) {
    const Position position = deal_at(10 + i % 3, i / 3 % 3, rng).state().position(i % 2);
    const Sampler sampler(position);
    const std::vector<World> worlds = sampler.enumerate(10'000);
    Frequencies weights;
    for (const World& world : worlds) {
      REQUIRE(fits_position(world.state, position, {}));
      weights[order_of(world.state.stock, position.table.trick)] = world.weight;
    }
    REQUIRE(weights.size() == worlds.size());
    REQUIRE(weights == orders_of(position.unseen(), position.face_down_stock()));
    REQUIRE(sampler.enumerate(worlds.size()).size() == worlds.size());
    REQUIRE(sampler.enumerate(worlds.size() - 1).empty());
  }
  CHECK(Sampler(deal_at(0, 0, rng).state().position(0)).enumerate(1'000'000).empty());
}

TEST_CASE("Samples pass a chi-square test against enumeration") {
  Rng rng(3);
  for (int i = 0; i < 6; ++i) {
    const Position position = deal_at(10 + i % 2, i % 3, rng).state().position(0);
    const Sampler sampler(position);
    Frequencies counts;
    for (int n = 0; n < 100'000; ++n) ++counts[order_of(sampler(rng).stock, position.table.trick)];
    Frequencies weights = orders_of(position.unseen(), position.face_down_stock());
    CHECK(fits(counts, weights));
    // The test is sharp enough to notice a sampler that forgets the second copies.
    for (auto& [order, weight] : weights) weight = 1;
    CHECK(fits(counts, weights) == (position.unseen().both() == 0));
  }
}

TEST_CASE("At the first lead each unseen card is as likely in any two slots of the stock") {
  Rng rng(4);
  const Position position = deal_at(0, 0, rng).state().position(0);
  const Sampler sampler(position);
  const Frequencies weights = orders_of(position.unseen(), 2);
  for (int slot = 0; slot + 1 < Stock::kUpcardSlot; ++slot) {
    Frequencies counts;
    for (int n = 0; n < 20'000; ++n) {
      const Stock stock = sampler(rng).stock;
      ++counts[stock.at(slot).id() * kFaces + stock.at(slot + 1).id()];
    }
    CHECK(fits(counts, weights));
  }
}

TEST_CASE("Given the opponent's hand, the stock comes in every order alike") {
  Rng rng(5);
  for (int i = 0; i < 4; ++i) {
    const State state = deal_at(9, 0, rng).state();
    const Cards concealed = state.hands[1].concealed();
    const Sampler sampler(state.position(0));
    Frequencies counts;
    for (int n = 0; n < 20'000; ++n) ++counts[order_of(sampler.with(concealed, rng).stock, 9)];
    CHECK(fits(counts, orders_of(state.position(0).unseen() - concealed, 5)));
  }
}

}  // namespace
}  // namespace pinochle::testing
