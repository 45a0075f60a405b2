#include "pinochle/search/learning_rollout.hpp"

#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "pinochle/search/ismcts.hpp"
#include "pinochle/search/rave.hpp"

namespace pinochle::testing {
namespace {

// Player 0 takes one of four actions at each of eight steps, and wins an eighth for each right one.
template <int (*Right)(int step, int previous)>
struct Quiz {
  static constexpr int kSteps = 8;

  struct State {
    int step = 0;
    int previous = 0;
    int right = 0;
  };

  static int player(const State& /*state*/) { return 0; }
  static std::uint64_t legal(const State& state) { return state.step < kSteps ? 0b1111 : 0; }
  static void apply(State& state, int action) {
    state = {state.step + 1, action, state.right + (action == Right(state.step, state.previous) ? 1 : 0)};
  }
  static float reward(const State& state) { return static_cast<float>(state.right) / kSteps; }

  // An episode has four steps.
  static int episode_positions() { return 4; }
  static int episode_position(const State& state) { return state.step % 4; }
};

int always_two(int /*step*/, int /*previous*/) { return 2; }
int one_more(int /*step*/, int previous) { return (previous + 1) % 4; }
int by_step(int step, int /*previous*/) { return 3 * step % 4; }

// The mean reward once it has learnt.
template <class Context, class G>
double reward_after_learning(const G& game) {
  Rng rng(1);
  LearningRollout<G, Context> rollout(game, 0.4F, rng);
  Tally late;
  for (int i = 0; i < 20'000; ++i) {
    typename G::State state;
    const float reward = rollout(state, rng).reward;
    if (i >= 10'000) late.add(reward);
  }
  return late.mean();
}

TEST_CASE("MAST, NAST and EPIC each learn the answer that their context holds") {
  // Three choices in five are the best, and a quarter of the rest are right by chance.
  const auto has_learnt = [](double reward) { return std::abs(reward - 0.7) < 0.02; };
  CHECK(has_learnt(reward_after_learning<Mast>(Quiz<always_two>())));
  CHECK(has_learnt(reward_after_learning<Nast>(Quiz<one_more>())));
  CHECK(has_learnt(reward_after_learning<Epic>(Quiz<by_step>())));
  CHECK(reward_after_learning<Mast>(Quiz<one_more>()) < 0.35);
  CHECK(reward_after_learning<Mast>(Quiz<by_step>()) < 0.3);
}

TEST_CASE("A rollout learns for the player who chooses") {
  struct TheirQuiz : Quiz<always_two> {
    static int player(const State& /*state*/) { return 1; }
  };
  CHECK(std::abs(reward_after_learning<Mast>(TheirQuiz()) - 0.1) < 0.02);
}

TEST_CASE("Rollouts with the same luck make the same random choices at the same turns, and even ones") {
  struct Timed : Quiz<always_two> {
    static int turn(const State& state) { return state.step; }
  };
  const Timed game;
  Rng rng(2);
  std::array<int, 4> counts{};
  for (int search = 0; search < 40; ++search) {
    LearningRollout<Timed, Mast> rollout(game, 1, rng);
    for (int i = 0; i < 100; ++i) {
      Timed::State early;
      Timed::State late = {.step = 5};
      Rng same = rng;
      rollout(early, rng);
      rollout(late, same);
      REQUIRE(early.previous == late.previous);
      ++counts[early.previous];
    }
  }
  for (const int count : counts) CHECK(std::abs(count - 1000) < 110);
}

// Players take tokens in turn until each has three. Token n is worth n, whenever it is taken.
struct Tokens {
  struct State {
    std::uint64_t left = 0xFFFFFF;
    int margin = 0;
  };

  static int player(const State& state) { return count_bits(state.left) % 2; }
  static std::uint64_t legal(const State& state) { return count_bits(state.left) > 18 ? state.left : 0; }
  static void apply(State& state, int token) {
    state = {state.left & ~(std::uint64_t{1} << token), state.margin + (player(state) == 0 ? token : -token)};
  }
  static float reward(const State& state) { return static_cast<float>(state.margin) / 24; }
};

TEST_CASE("RAVE finds a better token than UCB1 in few iterations") {
  const Tokens game;
  const auto regret = [&](auto rule) {
    Rng rng(3);
    Tally tokens;
    for (int i = 0; i < 400; ++i) {
      const TreeOptions<decltype(rule)> options = {rule};
      tokens.add(ismcts(
                     game, [](Rng&) { return Tokens::State(); }, random_rollout(game), {100}, rng, options)
                     .best());
    }
    return 23 - tokens.mean();
  };
  CHECK(regret(Rave{.exploration = 0.3F}) < 0.9 * regret(Ucb1{0.3F}));
}

TEST_CASE("RAVE credits a node's player with their own later actions, and not the opponent's") {
  const Tokens game;
  Stepwise search(game, TreeOptions<Rave>{});
  Rng rng(4);
  const auto start = [](Rng&) { return Tokens::State{0xFFFFFF}; };
  search.select(24, start, rng);
  std::vector<Outcome> outcomes(24, {1});
  for (Outcome& outcome : outcomes) {
    outcome.opening.add(1, 5);
    outcome.opening.add(0, 7);
  }
  search.back_up(outcomes);
  const Tree& tree = search.tree();
  for (int token = 0; token < 24; ++token)
    CHECK(tree.notes(tree[Tree::kRoot].child(token)).amaf_results == (token == 7 ? 24 : 1));
}

}  // namespace
}  // namespace pinochle::testing
