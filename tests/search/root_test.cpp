#include "pinochle/search/root.hpp"

#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <map>
#include <numbers>

#include "pinochle/search/ismcts.hpp"
#include "tiny_games.hpp"

namespace pinochle::testing {
namespace {

// One action ends the game. Its reward is its own mean, plus the world's luck.
struct Arms {
  struct State {
    float luck = 0;
    int taken = -1;
  };

  std::vector<float> means;

  static int player(const State& /*state*/) { return 0; }
  std::uint64_t legal(const State& state) const {
    return state.taken < 0 ? (std::uint64_t{1} << means.size()) - 1 : 0;
  }
  static void apply(State& state, int action) { state.taken = action; }
  float reward(const State& state) const { return means[state.taken] + state.luck; }
};

Arms::State calm(Rng& /*rng*/) { return {}; }
Arms::State wild(Rng& rng) { return {100 * rng.fraction()}; }

template <class Root>
SearchResult pull(const Arms& game, Arms::State (*sampler)(Rng&), const Budget& budget, Root root) {
  Rng rng(1);
  return ismcts(game, sampler, random_rollout(game), budget, rng, TreeOptions<>{}, std::move(root));
}

std::vector<std::int64_t> visits_of(const SearchResult& result, int actions) {
  return {result.visits.begin(), result.visits.begin() + actions};
}

TEST_CASE("A comparison's paired differences are those of a plain sum over the shared worlds") {
  Rng rng(1);
  constexpr std::uint64_t kAll = 0b1011'0100;
  std::array parts = {Comparison(kAll), Comparison(kAll)};
  std::map<std::pair<int, int>, Tally> slow;
  for (int batch = 0; batch < 40; ++batch) {
    const std::uint64_t tried = rng.next() & kAll;
    std::vector<double> weights(1 + rng.below(5));
    for (double& weight : weights) weight = 0.1 + rng.fraction();
    std::vector<float> rewards;
    std::map<int, std::vector<float>> by_action;
    for (const int action : BitsOf(tried)) {
      for (std::size_t world = 0; world < weights.size(); ++world)
        by_action[action].push_back(rewards.emplace_back(rng.fraction()));
    }
    parts[batch % 2].add(tried, rewards, weights);
    for (const auto& [one, own] : by_action) {
      for (const auto& [other, theirs] : by_action) {
        for (std::size_t world = 0; world < weights.size() && one != other; ++world)
          slow[{one, other}].add(own[world] - theirs[world], weights[world]);
      }
    }
  }
  parts[0].add(parts[1]);
  REQUIRE(slow.size() == 12);
  for (const auto& [pair, tally] : slow) {
    CHECK(std::abs(parts[0].gain(pair.first, pair.second).mean() - tally.mean()) < 1e-6);
    CHECK(std::abs(parts[0].gain(pair.first, pair.second).error() - tally.error()) < 1e-6);
  }
}

TEST_CASE(
    "Halving finds a small difference under great luck, and values dropped actions by their differences") {
  const Arms game{{0.03F, 0.07F, 0.01F, 0.05F, 0.08F, 0.02F, 0.06F, 0.04F}};
  const SearchResult result = pull(game, wild, {96}, Halving());
  CHECK(result.best() == 4);
  CHECK(visits_of(result, 8) == std::vector<std::int64_t>{4, 28, 4, 12, 28, 4, 12, 4});
  for (int action = 0; action < 8; ++action) {
    const double gap = result.rewards[action].mean() - result.rewards[4].mean();
    CHECK(std::abs(gap - (game.means[action] - game.means[4])) < 1e-4);
  }
  const SearchResult timed = pull(game, wild, {.ms = 1e-3}, Halving());
  CHECK((timed.best() == 4 && std::ranges::min(visits_of(timed, 8)) > 0));
}

TEST_CASE("A prior stands against a difference within the rollouts' error, and gives way to a larger one") {
  const HalvingOptions options = {
      .considered = 2, .prior = NormalPrior{.values = {0, -1, -2}, .spread = 1, .rollout_error = 1}};
  CHECK(pull(Arms{{0, 0.9F, 9}}, wild, {100}, Halving(options)).best() == 0);
  const SearchResult result = pull(Arms{{0, 1.1F, 9}}, wild, {100}, Halving(options));
  CHECK((result.best() == 1 && result.visits[2] == 0));
  // Once the leader is sure, the rest of the budget is saved.
  const HalvingOptions wide = {.prior = NormalPrior{.spread = 1}};
  CHECK(pull(Arms{{0, 5, 0, 0}}, wild, {800}, Halving(wide)).iterations == 400);
}

// The figures are from gumbel_muzero_policy of mctx 0.0.71, on the same arms and with gumbel_scale=0.
TEST_CASE("Gumbel visits, chooses and improves the policy as mctx does") {
  struct Case {
    int iterations;
    int considered;
    std::vector<std::int64_t> visits;
    std::vector<double> policy;
  };
  const Arms game{{0.3F, -0.2F, 0.9F, 0.5F, 0.1F, 1, -0.6F, 0.45F}};
  for (const Case& given : {
           Case{3,
                3,
                {0, 1, 0, 0, 1, 0, 0, 1},
                {.01946, .00366, .0118, .03919, .08583, .00263, .02627, .81116}},
           Case{16,
                4,
                {0, 2, 0, 6, 2, 0, 0, 6},
                {.01433, .0022, .00869, .36098, .05399, .00194, .01935, .53852}},
           Case{50,
                8,
                {2, 2, 15, 6, 6, 2, 2, 15},
                {.03732, .01625, .25904, .16935, .12236, .08677, .0013, .30761}},
       }) {
    CAPTURE(given.iterations);
    Rng unused(0);
    const GumbelOptions options = {.logits = {0, 1.2, -0.5, 0.7, 2, -2, 0.3, 1.5},
                                   .value = 0.25,
                                   .considered = given.considered,
                                   .gumbel_scale = 0};
    const SearchResult result = pull(game, calm, {given.iterations}, Gumbel(options, unused));
    CHECK(result.best() == 7);
    CHECK(visits_of(result, 8) == given.visits);
    for (int action = 0; action < 8; ++action)
      CHECK(std::abs(result.policy[action] - given.policy[action]) < 2e-5);
  }
}

TEST_CASE("With one action considered, Gumbel samples the prior") {
  const Arms game{{0, 0}};
  Rng rng(2);
  int seconds = 0;
  for (int i = 0; i < 3000; ++i)
    seconds += pull(game, calm, {1}, Gumbel({.logits = {0, std::numbers::ln2}, .considered = 1}, rng)).best();
  CHECK(std::abs(seconds - 2000) < 100);
}

TEST_CASE("A root rule of one's own gets the rounds that it asks for, within the budget") {
  struct LastTwo final : RootRule {
    Round next(const Comparison& /*found*/, const Timer& /*timer*/) override { return {0b110, 4}; }
    int best(const Comparison& found) const override { return found.gain(2, 1).mean() > 0 ? 2 : 1; }
  };
  const SearchResult result = pull(Arms{{9, 2, 1}}, wild, {20}, LastTwo());
  CHECK(visits_of(result, 3) == std::vector<std::int64_t>{0, 10, 10});
  CHECK((result.best() == 1 && result.policy[1] == 1));
}

TEST_CASE("A tree below the root finds the reply that a flat search takes for luck") {
  // A reply at random costs 0.2 on average, and the best one 0.4, where the sure action costs 0.25.
  const RareReply game{{}, -0.4F};
  const auto best_with = [&](TreeOptions<> options) {
    Rng rng(3);
    options.selection.exploration = 0.1F;
    return ismcts(
               game, [](Rng&) { return TinyState{1}; }, random_rollout(game), {4000}, rng, options, Halving())
        .best();
  };
  CHECK(best_with({}) == RareReply::kSure);
  CHECK(best_with({.expand = 100}) == RareReply::kSure);
  CHECK(best_with({.expand = 2000}) == 1);
  CHECK(best_with({.depth = 1}) == 1);
}

TEST_CASE("A tree that splits by the searcher's secrets can act on them") {
  const ShownCoin game;
  for (const bool splits : {false, true}) {
    Rng rng(4);
    const TreeOptions<> options = {.splits_by_secrets = splits};
    CHECK(ismcts(game, toss, random_rollout(game), {4000}, rng, options, Halving()).best() ==
          (splits ? ShownCoin::kGuess : ShownCoin::kSure));
  }
}

TEST_CASE("A search can be stepped with the caller's own root actions and worlds") {
  const BlindGuess game;
  Stepwise search(game);
  Rng rng(5);
  const std::array actions = {BlindGuess::kGuess, BlindGuess::kSure, BlindGuess::kGuess};
  const std::array worlds = {TinyState{1}, TinyState{1}, TinyState{0}};
  const std::span<TinyState> leaves = search.select(actions, worlds, rng);
  for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf)
    CHECK((leaves[leaf].first == actions[leaf] && leaves[leaf].coin == worlds[leaf].coin));
  search.back_up(std::array{Outcome{1}, Outcome{0.5F}, Outcome{0}});
  CHECK(search.result().visits[BlindGuess::kGuess] == 2);
  CHECK(search.tree()[search.tree()[Tree::kRoot].child(BlindGuess::kGuess)].mean == 0.5F);
}

}  // namespace
}  // namespace pinochle::testing
