// ISMCTS on a game that the library knows nothing about: first with parts of our own, then with the
// library's.
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <pinochle/search/ismcts.hpp>
#include <pinochle/search/learning_rollout.hpp>
#include <pinochle/search/rave.hpp>

namespace {

// Players take one to three stones in turn from a bag whose size is hidden. Whoever empties it wins.
struct BlindNim {
  struct State {
    int stones = 0;
    int player = 0;
  };

  static int player(const State& state) { return state.player; }
  // One bit for each action, and none once the game is over.
  static std::uint64_t legal(const State& state) { return state.stones > 0 ? 0b1110 : 0; }
  static void apply(State& state, int taken) { state = {state.stones - taken, 1 - state.player}; }
  // For player 0.
  static float reward(const State& state) { return state.player == 1 ? 1 : -1; }
};

// What the searcher believes: the bag holds ten stones, or one time in five eleven.
BlindNim::State sample_bag(pinochle::Rng& rng) { return {rng.below(5) == 0 ? 11 : 10}; }

// In a rollout, take a win that is in reach, and else play at random.
int finish_or_guess(const BlindNim::State& state, std::uint64_t legal, pinochle::Rng& rng) {
  return state.stones <= 3 ? 3 : rng.pick(legal);
}

// Explores by a root of the count, where UCB1 has a logarithm. The action with the best score is followed.
struct PolynomialUcb {
  static float score(int /*action*/, const pinochle::Node& node) {
    return node.mean +
           std::sqrt(std::sqrt(static_cast<float>(node.availability)) / static_cast<float>(node.visits));
  }
};

void show(const char* name, const pinochle::SearchResult& result) {
  std::printf("%-17s", name);
  for (const int taken : {1, 2, 3}) std::printf("  %d: %+.2f", taken, result.rewards[taken].mean());
  std::printf("  best: take %d\n", result.best());
}

}  // namespace

int main() {
  using pinochle::ismcts, pinochle::TreeOptions;
  const BlindNim game;
  const pinochle::Budget budget = {.iterations = 100'000};
  pinochle::Rng rng(1);

  const auto own_rollout = pinochle::rollout_by(game, &finish_or_guess);
  show("our own parts", ismcts(game, sample_bag, own_rollout, budget, rng, TreeOptions<PolynomialUcb>{}));

  show("RAVE", ismcts(game, sample_bag, own_rollout, budget, rng, TreeOptions<pinochle::Rave>{}));

  // The root's actions meet the same bags. A rollout learns replies to each action, and plays for a node
  // until that has had 20 visits.
  pinochle::LearningRollout<BlindNim, pinochle::Nast> nast(game, 0.4F, rng);
  show("halving and NAST",
       ismcts(game, sample_bag, nast, budget, rng, TreeOptions<>{.expand = 20}, pinochle::Halving()));

  // This prior favours three stones. The improved policy is what a network would be trained on.
  const pinochle::Gumbel root({.logits = {0, 0, 0, 1}}, rng);
  const pinochle::SearchResult result =
      ismcts(game, sample_bag, own_rollout, budget, rng, TreeOptions<>{}, root);
  show("Gumbel", result);
  std::printf("its improved policy: %.2f %.2f %.2f\n", result.policy[1], result.policy[2], result.policy[3]);
}
