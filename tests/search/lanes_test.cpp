// Holds the vector engine to the scalar one, at each width that this build's instruction set has.
#include "fast/lanes.hpp"

#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <vector>

#include "fast/lane_policies.hpp"
#include "fast/lane_rollouts.hpp"
#include "rollouts/playout.hpp"
#include "support/checks.hpp"
#include "support/deals.hpp"

namespace pinochle::testing {
namespace {

template <int Width = 4, class Check>
void at_each_width(Check check) {
  INFO("lanes: " << Width);
  check(simd::Vector<Width>{});
  if constexpr (Width < simd::kNativeLanes) at_each_width<2 * Width>(check);
}

// A State for each lane, which takes that lane's actions.
struct Shadows {
  Rules rules;
  std::vector<State> states;
  std::vector<int> moves;
  const Greedy* greedy = nullptr;  // if set, the actions must be its own
  Actions taken = 0;

  void follow(int lane, int first_id, Actions legal, Actions chosen) {
    State& state = states[lane];
    REQUIRE(legal << first_id == state.legal(rules));
    REQUIRE((std::has_single_bit(chosen) && (chosen & legal) != 0));
    const Action action = action_with_id(first_id + std::countr_zero(chosen));
    if (greedy != nullptr) REQUIRE(action == greedy->act(state.position(state.player())));
    state.apply(action, rules);
    taken |= bit_of(action);
    ++moves[lane];
  }

  void check_end(int lane, const State& end, int lane_moves, int until) const {
    const State& state = states[lane];
    REQUIRE(lane_moves == moves[lane]);
    REQUIRE((end.table.scores == state.table.scores && end.table.winner == state.table.winner));
    if (state.table.winner != Table::kNobody) return;
    REQUIRE((end.table == state.table && state.table.trick == until));
    REQUIRE((end.hands[0].held == state.hands[0].held && end.hands[1].held == state.hands[1].held));
  }
};

// Deals with one trump, each at a moment of its own before trick `until`.
Shadows scattered_deals(int count, int until, Rng& rng) {
  Shadows shadows{random_rules(rng), {}, std::vector<int>(count)};
  while (!simd::Lanes<std::uint32_t>::supports(shadows.rules)) shadows.rules = random_rules(rng);
  const auto trump = static_cast<Suit>(rng.below(kSuits));
  while (std::ssize(shadows.states) < count) {
    Deal deal = random_deal(shadows.rules, rng);
    if (deal.state().table.trump != trump || deal.state().table.dealer != 1) continue;
    for (int skipped = rng.below(2) * rng.below(60); skipped > 0 && !deal.is_over(); --skipped)
      step(deal, rng);
    if (!deal.is_over() && deal.state().table.trick < until) shadows.states.push_back(deal.state());
  }
  return shadows;
}

template <class Word, class Policy>
struct Shadowed {
  using Lanes = simd::Lanes<Word>;

  Policy policy;
  Shadows& shadows;

  Word lead(const Lanes& lanes, int trick, Word legal) {
    return follow(0, legal, policy.lead(lanes, trick, legal));
  }
  Word reply(const Lanes& lanes, int trick, Word legal, Word beaters) {
    return follow(0, legal, policy.reply(lanes, trick, legal, beaters));
  }
  Word declare(const Lanes& lanes, int trick, Word legal, bool after_exchange) {
    return follow(kFaces, legal, policy.declare(lanes, trick, legal, after_exchange));
  }
  Word follow(int first_id, Word legal, Word chosen) {
    for (int lane = 0; lane < Lanes::kCount; ++lane) {
      if (legal[lane] != 0) shadows.follow(lane, first_id, legal[lane], chosen[lane]);
    }
    return chosen;
  }
};

template <class Word, class Policy>
void play_in_lockstep(Shadows& shadows, Policy policy, int until) {
  simd::Lanes<Word> lanes(shadows.rules, shadows.states.front().table);
  const int count = static_cast<int>(shadows.states.size());
  for (int lane = 0; lane < count; ++lane) lanes.load(lane, shadows.states[lane]);
  Shadowed<Word, Policy> shadowed{policy, shadows};
  lanes.play_out(shadowed, until);
  for (int lane = 0; lane < count; ++lane)
    shadows.check_end(lane, lanes.playoff_state(lane), lanes.moves(lane), until);
}

template <class Word>
Word seeds_from(Rng& rng) {
  Word seeds{};
  for (int lane = 0; lane < simd::kLanesOf<Word>; ++lane) seeds[lane] = static_cast<int>(rng.next32());
  return seeds;
}

TEST_CASE("Random and greedy lanes follow the scalar engine action by action, with some lanes empty too") {
  at_each_width([]<class Word>(Word /*zero*/) {
    constexpr int kWidth = simd::kLanesOf<Word>;
    Rng rng(kWidth);
    Actions taken = 0;
    for (int i = 0; i < 6000 / kWidth; ++i) {
      const int until = i % 3 == 0 ? kStockTricks : kTricks;
      Shadows random = scattered_deals(kWidth - i % 4, until, rng);
      Shadows greedily = random;
      const Greedy greedy(greedily.rules, greedily.states.front().table.trump);
      greedily.greedy = &greedy;
      play_in_lockstep<Word>(random, simd::RandomPolicy<Word>(seeds_from<Word>(rng)), until);
      play_in_lockstep<Word>(greedily, simd::GreedyPolicy<Word>(greedy), until);
      taken |= random.taken | greedily.taken;
    }
    CHECK(count_bits(taken) == kActions);
  });
}

using NativeWord = simd::Vector<simd::kNativeLanes>;

TEST_CASE("The random policy's lead and reply are uniform and independent") {
  const Rules rules;
  const simd::Lanes<NativeWord> lanes(rules, {});
  constexpr int kLegal = 0xA5C33C;
  Rng rng(1);
  Frequencies counts;
  for (int i = 0; i < 64'000 / simd::kNativeLanes; ++i) {
    const simd::RandomPolicy<NativeWord> policy(seeds_from<NativeWord>(rng));
    const NativeWord led = policy.lead(lanes, 3, NativeWord{} + kLegal);
    const NativeWord reply = policy.reply(lanes, 3, NativeWord{} + kLegal, NativeWord{});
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
    simd::Lanes<Word> lanes(rules, table);
    for (int lane = 0; lane < lanes.kCount; ++lane) lanes.load(lane, sampler.known());
    simd::deal_unseen(lanes, sampler, seeds_from<Word>(rng));
    for (int lane = 0; lane < lanes.kCount; ++lane) {
      State& world = worlds.emplace_back(sampler.known());
      for (const int side : {0, 1}) {
        const simd::Plane<Word>& held = lanes.sides[side].hand.held;
        world.hands[side ^ table.leader()].held = Cards(held.first[lane], held.second[lane]);
      }
      for (int slot = 2 * table.trick; slot < Stock::kSlots; ++slot)
        world.stock.set(slot, Card(std::countr_zero<Faces>(lanes.draw(slot & 1, slot / 2)[lane])));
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

TEST_CASE("Shared worlds in lanes give each action the rewards of one and the same world") {
  Rng rng(6);
  const PinochleGame game({});
  for (int i = 0; i < 60; ++i) {
    const State state = deal_at(i % 4 == 0 ? 14 : 11, i % 3, rng).state();
    const Position position = state.position(state.player());
    LaneRollouts rollouts(game, state.table.trump, {.policy = RolloutPolicy::kGreedy});
    const std::vector<World> worlds = Sampler(position).enumerate(13);
    LaneWorlds shared(position, rollouts);
    std::vector<Outcome> outcomes(shared.deal(19, rng));
    std::vector<std::vector<float>> by_lane(outcomes.size());
    std::vector<std::vector<float>> by_world(worlds.size());
    for (const int action : BitsOf(game.legal(state))) {
      shared.play(action, outcomes, rng);
      for (std::size_t lane = 0; lane < outcomes.size(); ++lane)
        by_lane[lane].push_back(outcomes[lane].reward);
      for (std::size_t world = 0; world < worlds.size(); ++world) {
        State played = worlds[world].state;
        game.apply(played, action);
        by_world[world].push_back(rollouts(played, rng).reward);
      }
    }
    for (const std::vector<float>& rewards : by_lane) REQUIRE(std::ranges::count(by_world, rewards) > 0);
  }
}

}  // namespace
}  // namespace pinochle::testing
