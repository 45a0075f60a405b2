#include "tiny_games.hpp"

#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "pinochle/search/det_uct.hpp"
#include "pinochle/search/flat.hpp"
#include "pinochle/search/mo_ismcts.hpp"

namespace pinochle::testing {
namespace {

struct TinyWorld {
  TinyState state;
  double weight = 1;
};

TEST_CASE("Strategy fusion: determinized UCT takes a blind guess, and ISMCTS the sure reward") {
  const BlindGuess game;
  const std::vector<TinyWorld> worlds = {{{0}}, {{1}}};
  for (int seed = 0; seed < 10; ++seed) {
    Rng rng(seed);
    const SearchResult fused = det_uct(game, worlds, random_rollout(game), {4000}, rng, {Ucb1{2}});
    CHECK(fused.best() == BlindGuess::kGuess);
    CHECK(fused.rewards[BlindGuess::kGuess].mean() > 0.9);
    CHECK(ismcts(game, toss, random_rollout(game), {4000}, rng, {Ucb1{2}}).best() == BlindGuess::kSure);
    CHECK(ismcts(game, toss, random_rollout(game), {4000}, rng, {Ucb1{2}, 16}).best() == BlindGuess::kSure);
    CHECK(mo_ismcts(game, toss, random_rollout(game), {4000}, rng, {Ucb1{2}}).best() == BlindGuess::kSure);
  }
}

TEST_CASE("A hidden move: the single observer thinks that the opponent sees it, and two observers do not") {
  const HiddenPenny game;
  for (int seed = 0; seed < 10; ++seed) {
    Rng rng(seed);
    CHECK(ismcts(game, toss, random_rollout(game), {20'000}, rng, {Ucb1{2}}).best() == HiddenPenny::kSure);
    const SearchResult result = mo_ismcts(game, toss, random_rollout(game), {20'000}, rng, {Ucb1{2}});
    CHECK(result.best() != HiddenPenny::kSure);
    // Matching pennies: each hand half the time, for a value nearer to nothing than to the sure loss.
    CHECK(std::abs(static_cast<double>(result.visits[1]) / 20'000 - 0.5) < 0.1);
    CHECK(std::abs(result.rewards[1].sum + result.rewards[2].sum) / 20'000 < 0.25);
  }
}

TEST_CASE("A private draw: only a tree that is keyed by it can act on it") {
  const ShownCoin game;
  for (int seed = 0; seed < 10; ++seed) {
    Rng rng(seed);
    CHECK(ismcts(game, toss, random_rollout(game), {4000}, rng, {Ucb1{2}}).best() == ShownCoin::kSure);
    CHECK(mo_ismcts(game, toss, random_rollout(game), {4000}, rng, {Ucb1{2}}).best() == ShownCoin::kGuess);
  }
}

TEST_CASE("A rarely available action is explored by its own availability, not by its parent's visits") {
  constexpr int kIterations = 200'000;
  constexpr double kGap = 0.25;
  const RareReply game{{}, kGap, false};
  int available = 0;
  int taken = 0;
  const auto sampler = [&](Rng& rng) {
    const int coin = rng.below(1000) == 0 ? 1 : 0;
    available += coin;
    return TinyState{coin};
  };
  const auto rollout = [&](TinyState& state, Rng& rng) {
    const Outcome outcome = random_rollout(game)(state, rng);
    taken += state.second == RareReply::kRare ? 1 : 0;
    return outcome;
  };
  Rng rng(1);
  ismcts(game, sampler, rollout, {kIterations}, rng, {Ucb1{0.7F}});
  // UCB1 tries a worse action until its bonus has fallen to the gap plus the better action's bonus.
  const auto tries = [](double count) {
    return std::log(count) * std::pow(0.7 / (kGap + 0.7 * std::sqrt(std::log(kIterations) / kIterations)), 2);
  };
  CHECK(std::abs(taken - tries(available)) < 2);
  CHECK(tries(kIterations) > 2 * taken);
}

TEST_CASE("A strong reply is feared as often as it is available") {
  const RareReply game{{}, -1};
  for (const int percent : {10, 40}) {
    Rng rng(percent);
    const auto sampler = [&](Rng& luck) { return TinyState{luck.below(100) < percent ? 1 : 0}; };
    const SearchResult result = ismcts(game, sampler, random_rollout(game), {20'000}, rng, {Ucb1{2}});
    CHECK(result.best() == (percent == 10 ? 1 : RareReply::kSure));
    CHECK(std::abs(result.rewards[1].mean() + percent / 100.0) < 0.05);
  }
}

TEST_CASE("Flat search gives every action the same worlds and the same luck") {
  const HiddenPenny game;
  const auto luck_alone = [](TinyState& state, Rng& rng) {
    return Outcome{static_cast<float>(state.coin) + rng.fraction()};
  };
  SharedWorlds worlds(game, &toss, luck_alone);
  Rng rng(1);
  const SearchResult result = flat(worlds, 0, 0b111, {1000}, rng);
  CHECK(result.iterations == 1002);
  CHECK(std::abs(result.rewards[0].mean() - 1) < 4 * result.rewards[0].error());
  CHECK(result.rewards[1].sum == result.rewards[0].sum);
  CHECK(result.rewards[2].sum == result.rewards[0].sum);
}

}  // namespace
}  // namespace pinochle::testing
