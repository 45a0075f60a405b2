// Holds the vector engine to the scalar one, at each width that this build's instruction set has.
#include "fast/lanes.hpp"

#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <vector>

#include "fast/lane_rollouts.hpp"
#include "rollouts/playout.hpp"
#include "support/checks.hpp"
#include "support/lanes.hpp"

namespace pinochle::testing {
namespace {

template <int Width = 4, class Check>
void at_each_width(Check check) {
  INFO("lanes: " << Width);
  check(simd::Vector<Width>{});
  if constexpr (Width < simd::kNativeLanes) at_each_width<2 * Width>(check);
}

TEST_CASE("Random and greedy lanes follow the scalar engine action by action, with some lanes empty too") {
  at_each_width([]<class Word>(Word /*zero*/) {
    constexpr int kWidth = simd::kLanesOf<Word>;
    Rng rng(kWidth);
    Actions taken = 0;
    for (int i = 0; i < 6000 / kWidth; ++i) {
      const int until = i % 3 == 0 ? kStockTricks : kTricks;
      Shadows random = scattered_deals(kWidth - i % 4, until, rng);
      Shadows quickly = random;
      Shadows greedily = random;
      simd::RandomPolicy<simd::HashedLuck<Word>> at_random{{seeds_from<Word>(rng)}};
      play_in_lockstep<simd::Lanes<Word, true>>(random, at_random, until);
      play_in_lockstep<simd::Lanes<Word, false>>(quickly, at_random, kTricks);
      const Greedy greedy(greedily.rules, greedily.states.front().table.trump);
      greedily.check = [&](int lane, Action action) {
        REQUIRE(action == greedy.act(greedily.states[lane].position(greedily.states[lane].player())));
      };
      simd::GreedyPolicy<Word> by_rules_of_thumb(greedy);
      play_in_lockstep<simd::Lanes<Word, true>>(greedily, by_rules_of_thumb, until);
      taken |= random.taken | greedily.taken;
    }
    CHECK(count_bits(taken) == kActions);
  });
}

using simd::NativeWord;

TEST_CASE("The random policy's lead and reply are uniform and independent") {
  const Rules rules;
  const simd::QuickLanes lanes(rules);
  constexpr int kLegal = 0xA5C33C;
  Rng rng(1);
  Frequencies counts;
  for (int i = 0; i < 64'000 / simd::kNativeLanes; ++i) {
    simd::RandomPolicy<simd::HashedLuck<NativeWord>> policy{{seeds_from(rng)}};
    const NativeWord led = policy.choose<kHandSize, false>(lanes, NativeWord{} + kLegal, 3, simd::kLead);
    const NativeWord reply = policy.choose<kHandSize, false>(lanes, NativeWord{} + kLegal, 3, simd::kReply);
    for (int lane = 0; lane < simd::kNativeLanes; ++lane) ++counts[Cards(led[lane], reply[lane]).bits()];
  }
  Frequencies even;
  for (const int led : BitsOf(Faces{kLegal})) {
    for (const int reply : BitsOf(Faces{kLegal})) even[Cards(Card(led).bit(), Card(reply).bit()).bits()] = 1;
  }
  CHECK(fits(counts, even));
}

// `count` worlds, which must be a multiple of the width.
template <class Word>
std::vector<State> dealt_in_lanes(const Sampler& sampler, int count, Rng rng) {
  const Rules rules;
  const Table& table = sampler.known().table;
  std::vector<State> worlds;
  while (std::ssize(worlds) < count) {
    simd::Lanes<Word, false> lanes(rules);
    for (int lane = 0; lane < lanes.kCount; ++lane) lanes.load(lane, sampler.known(), {});
    lanes.deal(sampler, seeds_from<Word>(rng));
    for (int lane = 0; lane < lanes.kCount; ++lane) {
      State& world = worlds.emplace_back(sampler.known());
      for (const int side : {0, 1}) {
        const simd::Plane<Word>& held = lanes.side(side).hand.held;
        world.hands[side ^ table.leader()].held = Cards(held.first[lane], held.second[lane]);
      }
      for (int slot = 2 * table.trick; slot < Stock::kSlots; ++slot)
        world.stock.set(slot, Card(std::countr_zero<Faces>(lanes.drawn_by(slot & 1, slot / 2)[lane])));
    }
  }
  return worlds;
}

TEST_CASE("Worlds dealt in lanes fit the position, and are the same at every width") {
  Rng rng(2);
  for (int i = 0; i < 300; ++i) {
    const Position position = deal_at(i % 14, rng.below(3), rng).state().position(rng.below(2));
    const Sampler sampler(position);
    const std::vector<State> worlds = dealt_in_lanes<NativeWord>(sampler, 16, rng);
    for (const State& world : worlds)
      REQUIRE((world.position(position.seat) == position && world.broken_invariant({}).empty()));
    at_each_width(
        [&]<class Word>(Word /*zero*/) { REQUIRE(dealt_in_lanes<Word>(sampler, 16, rng) == worlds); });
    simd::LaneSampler one_by_one(position);
    for (const State& world : worlds) REQUIRE(one_by_one(rng) == world);
  }
}

// A sorting network that missed one comparison would still deal legal worlds, but not evenly.
TEST_CASE("Lanes deal the unseen cards in the order of their random keys") {
  Rng rng(3);
  for (int i = 0; i < 600; ++i) {
    const Sampler sampler(deal_at(i % 12, rng.below(3), rng).state().position(0));
    const State world = dealt_in_lanes<NativeWord>(sampler, simd::kNativeLanes, rng).front();
    const auto seeds = seeds_from<NativeWord>(rng);
    std::vector<std::pair<int, Card>> keyed;
    for (const Card card : sampler.unseen())
      keyed.emplace_back(simd::random_bits(seeds, static_cast<int>(keyed.size()), 26)[0], card);
    std::ranges::sort(keyed);
    const int first = 2 * world.table.trick;
    for (int slot = first; slot < Stock::kUpcardSlot; ++slot)
      REQUIRE(world.stock.at(slot) == keyed[slot - first].second);
  }
}

TEST_CASE("Worlds dealt in lanes pass a chi-square test against enumeration") {
  Rng rng(4);
  for (int i = 0; i < 3; ++i) {
    const Position position = deal_at(10, i, rng).state().position(0);
    Frequencies weights;
    for (const World& world : Sampler(position).enumerate(10'000))
      weights[order_of(world.state.stock, 10)] = world.weight;
    simd::LaneSampler sampler(position);
    Frequencies counts;
    for (int n = 0; n < 64'000; ++n) ++counts[order_of(sampler(rng).stock, 10)];
    CHECK(fits(counts, weights));
  }
}

TEST_CASE("A batch of greedy rollouts gives what each gives alone, with or without the solver") {
  Rng rng(5);
  for (int i = 0; i < 60; ++i) {
    const bool solve = i % 10 == 0;
    Shadows deals = scattered_deals(2 + rng.below(40), kTricks, rng);
    const PinochleGame game(deals.rules, Objective::kMatch);
    LaneRollouts rollouts(
        game, deals.states.front().table.trump,
        {.policy = RolloutPolicy::kGreedy, .solve = solve, .doubt = i % 3 == 0 ? 40.0F : 0});
    play_out_randomly(deals.states.back(), deals.rules, rng);
    std::vector<State> batch = deals.states;
    std::vector<Outcome> outcomes(batch.size());
    rollouts(batch, outcomes, rng);
    for (std::size_t lane = 0; lane < batch.size(); ++lane) {
      const Outcome alone = rollouts(deals.states[lane], rng);
      REQUIRE((outcomes[lane].reward == alone.reward && outcomes[lane].moves == alone.moves));
    }
  }
}

TEST_CASE(
    "With doubt, a match won at the count is worth less the narrower it is, and one won before it is not") {
  Rng rng(1);
  const PinochleGame game({}, Objective::kMatch);
  LaneRollouts rollouts(game, Suit::kClubs, {.doubt = 40});
  const auto chance = [&](std::uint16_t first, std::uint16_t second, int trick) {
    State end{};
    end.table.scores = {first, second};
    end.table.phase = Phase::kOver;
    end.table.trick = static_cast<std::uint8_t>(trick);
    end.table.winner = first > second ? 0 : 1;
    return std::lround(100 * game.shown(rollouts(end, rng).reward));
  };
  CHECK(chance(1010, 980, kTricks) == 80);
  CHECK(chance(980, 1010, kTricks) == 20);
  CHECK(chance(1200, 700, kTricks) == 100);
  CHECK(chance(1000, 990, 5) == 100);
}

}  // namespace
}  // namespace pinochle::testing
