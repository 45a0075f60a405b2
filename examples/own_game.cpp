// ISMCTS on a game, a sampler, a rollout policy and a selection rule that the library knows nothing about.
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <pinochle/search/ismcts.hpp>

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

}  // namespace

int main() {
  const BlindNim game;
  pinochle::Rng rng(1);
  const pinochle::SearchResult result =
      pinochle::ismcts(game, sample_bag, pinochle::rollout_by(game, &finish_or_guess),
                       {.iterations = 100'000}, rng, pinochle::TreeOptions<PolynomialUcb>{});
  for (const int taken : {1, 2, 3}) std::printf("take %d: %+.2f\n", taken, result.rewards[taken].mean());
  std::printf("best: take %d\n", result.best());
}
