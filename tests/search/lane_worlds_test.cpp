// Holds halving's worlds in the lanes to a Stepwise search on State, and their learning to plain sums.
#include "fast/lane_worlds.hpp"

#include <catch2/catch_test_macros.hpp>
#include <map>

#include "fast/lane_learning.hpp"
#include "rollouts/traced_game.hpp"
#include "support/lanes.hpp"

namespace pinochle::testing {
namespace {

TEST_CASE("Worlds in the lanes grow the trees and give the results of a Stepwise search, under any rules") {
  Rng rng(1);
  int deepest = 0;
  for (int round = 0; round < 150; ++round) {
    const Shadows deals = scattered_deals(1, kTricks, rng);
    const PinochleGame game(deals.rules, round % 3 == 0 ? Objective::kMatch : Objective::kPoints);
    const Position position = deals.states[0].position(deals.states[0].player());
    const RolloutOptions options = {.policy =
                                        round % 4 == 0 ? RolloutPolicy::kGreedy : RolloutPolicy::kRandom};
    const Rollouts rollouts(game, position.table.trump, options);
    const TreeOptions<> tree = {.selection = {round % 2 == 0 ? 0.7F : 0.05F},
                                .expand = std::array{1, 2, 11, 40}[rng.below(4)],
                                .depth = std::array{1, 3, Path::kLongest, Path::kLongest}[rng.below(4)]};
    const std::unique_ptr<LaneWorlds> lanes = LaneWorlds::make({position, {&rollouts, 1}, tree});
    Stepwise plain(game, tree);
    const int action = rng.pick(position.legal(game.rules()));
    for (int batch = 0; batch < 12; ++batch) {
      CAPTURE(round, batch, game.rules().spec());
      std::vector<State> worlds(1 + rng.below(LaneWorlds::kTogether));
      for (State& world : worlds) world = Sampler(position)(rng);
      const std::uint64_t luck = rng.next();
      std::vector<Outcome> found(worlds.size());
      lanes->take(worlds);
      lanes->play(action, 0, found, luck, 0);

      std::vector<Descent> descents(worlds.size());
      for (std::size_t i = 0; i < worlds.size(); ++i) {
        Rng own(luck + i);
        plain.descend(worlds[i], descents[i], action, own);
      }
      for (std::size_t i = 0; i < worlds.size(); ++i) {
        const int moves =
            play_as_a_lane(worlds[i], game.rules(), options, simd::lane_seeds<simd::Vector<4>>(luck, i)[0]);
        const Outcome outcome = {game.reward(worlds[i]), moves};
        REQUIRE(std::pair(found[i].reward, found[i].moves) ==
                std::pair(outcome.reward, descents[i].moves + moves));
        plain.back_up(descents[i], outcome);
      }
    }
    REQUIRE(lanes->size_below(action) == std::pair(plain.result().nodes - 2, plain.result().depth - 1));
    deepest = std::max(deepest, plain.result().depth);
  }
  CHECK(deepest > 6);
}

TEST_CASE("Worlds that the lanes deal give each action the rewards of one and the same world") {
  Rng rng(6);
  const PinochleGame game({});
  for (int i = 0; i < 60; ++i) {
    const State state = deal_at(i % 4 == 0 ? 14 : 11, i % 3, rng).state();
    const Position position = state.position(state.player());
    const Rollouts rollouts(game, state.table.trump, {.policy = RolloutPolicy::kGreedy});
    const std::vector<World> worlds = Sampler(position).enumerate(13);
    const std::unique_ptr<LaneWorlds> shared = LaneWorlds::make({position, {&rollouts, 1}});
    std::vector<Outcome> outcomes(19);
    shared->deal_uniformly(19, rng);
    std::vector<std::vector<float>> by_lane(outcomes.size());
    std::vector<std::vector<float>> by_world(worlds.size());
    for (const int action : BitsOf(game.legal(state))) {
      shared->play(action, 0, outcomes, 0, 0);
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

TEST_CASE("Lanes pair the draws as the plain game does") {
  Rng rng(7);
  const PinochleGame game(Rules::american());
  for (int i = 0; i < 60; ++i) {
    State state = deal_at(i % 12, i % 3, rng, Rules::american()).state();
    const Position position = state.position(state.player());
    const Rollouts rollouts(game, state.table.trump, {.policy = RolloutPolicy::kGreedy});
    const std::unique_ptr<LaneWorlds> lanes =
        LaneWorlds::make({position, {&rollouts, 1}, {.depth = 1}, true});
    const auto best = [&] { return id_of(rollouts.greedy().act(state.position(state.player()))); };
    Outcome found;
    lanes->take({&state, 1});
    lanes->play(best(), 0, {&found, 1}, 0, 0);
    while (!state.is_over()) EpisodicGame{rollouts, true}.apply(state, best());
    REQUIRE(found.reward == game.reward(state));
  }
}

int row_at(const State& state, RolloutPolicy policy, int previous) {
  const Table& table = state.table;
  const int declares = table.phase == Phase::kMeld ? 1 : 0;
  const int in_trick = table.phase == Phase::kReply ? table.led.id() : kFaces;
  const int episode = declares == 1 ? 2 * (kFaces + 1) : in_trick + (table.in_playoff() ? kFaces + 1 : 0);
  const int context = policy == RolloutPolicy::kMast   ? declares
                      : policy == RolloutPolicy::kNast ? previous + declares * (kActions + 1)
                                                       : episode;
  return 2 * context + state.player();
}

TEST_CASE(
    "Rollouts that learn in the lanes take the action with the best mean, which is that of plain sums") {
  for (const RolloutPolicy kind : {RolloutPolicy::kMast, RolloutPolicy::kNast, RolloutPolicy::kEpic}) {
    Rng rng(2);
    simd::LearntRankings learnt(kind);
    std::array results = {learnt.no_results(), learnt.no_results()};
    std::map<std::pair<int, int>, Tally> wanted;  // by row and slot
    Tally all;
    for (int batch = 0; batch < 120; ++batch) {
      const bool explores = batch % 2 == 0;
      Shadows deals = scattered_deals(simd::kNativeLanes - batch % 3, kTricks, rng);
      std::vector previous(deals.states.size(), kActions);
      std::vector<std::array<int, 3>> choices;  // lane, row and slot
      deals.check = [&](int lane, Action action) {
        const int row = row_at(deals.states[lane], kind, std::exchange(previous[lane], id_of(action)));
        const Actions legal = deals.states[lane].legal(deals.rules);
        if (count_bits(legal) > 1) choices.push_back({lane, row, id_of(action) % kFaces});
        const auto merit = [&](int id) { return learnt.mean(row, id % kFaces); };
        for (const int other : BitsOf(explores ? 0 : legal))
          REQUIRE(merit(other) <= merit(id_of(action)) + 1e-4);
      };
      simd::LearningPolicy policy(learnt, explores ? 1 : 0);
      policy.restart(seeds_from(rng));
      play_in_lockstep<simd::QuickLanes>(deals, policy, kTricks);

      std::vector<Outcome> outcomes(deals.states.size());
      for (Outcome& outcome : outcomes) all.add(outcome.reward = static_cast<float>(rng.below(40) - 10) / 8);
      policy.record(outcomes, results[batch % 4 / 2]);
      learnt.learn(results);
      for (const auto& [lane, row, slot] : choices)
        wanted[{row, slot}].add((1 - row % 2 * 2) * (outcomes[lane].reward - all.mean()));
    }
    for (int row = 0; row < learnt.rows(); ++row) {
      for (int slot = 0; slot < kFaces; ++slot) {
        const Tally sums = wanted[{row, slot}];
        REQUIRE(std::abs(learnt.mean(row, slot) - (sums.weight > 0 ? sums.mean() : 0)) < 1e-4);
      }
    }
  }
}

TEST_CASE("They choose at random with the chance epsilon, and then about evenly") {
  constexpr int kLegal = 0x804211;
  constexpr int kVectors = 40'000 / simd::kNativeLanes;
  const Rules rules;
  const simd::LearntRankings learnt(RolloutPolicy::kEpic);
  simd::LearningPolicy policy(learnt, 0.5);
  Rng rng(3);
  std::map<int, double> shares;
  for (int i = 0; i < kVectors; ++i) {
    policy.restart(seeds_from(rng));
    const simd::NativeWord chosen =
        policy.choose<kHandSize, false>(simd::QuickLanes(rules), simd::NativeWord{} + kLegal, 0, simd::kLead);
    for (int lane = 0; lane < simd::kNativeLanes; ++lane) shares[chosen[lane]] += 1.0 / 40'000;
  }
  REQUIRE(shares.size() == 5);
  for (const auto& [card, share] : shares) CHECK(std::abs(share - (card == 0x800000 ? 0.6 : 0.1)) < 0.02);
}

}  // namespace
}  // namespace pinochle::testing
