#include "fast/lone_search.hpp"

#include "fast/forest.hpp"
#include "fast/lane_sampler.hpp"
#include "rollouts/playout.hpp"

namespace pinochle {

[[gnu::flatten]] SearchResult search_alone(const PinochleGame& game, const Root& root, Ucb1 rule,
                                           const Budget& budget) {
  Forest forest(1, 1, budget.ms > 0 ? 0 : budget.iterations, rule);
  simd::LaneSampler sampler(root.position);
  Rng rng = root.rng;
  SearchResult result;
  result.nodes = 1;
  for (Timer timer(budget); timer.allows(result.iterations) > 0;) {
    State state = sampler(rng);
    forest.begin();
    // The number is only drawn if the leaf does try a new action.
    forest.start(0, 0, Dice(Rng(rng).next32()));
    int first_action = 0;
    int depth = 0;
    int slot = 0;
    for (; slot >= 0 && !state.is_over(); ++depth) {
      const int first_id = state.table.phase == Phase::kMeld ? kFaces : 0;
      slot = forest.step<false>(0, static_cast<std::uint32_t>(game.legal(state) >> first_id), state.player());
      const int action = first_id + std::max(slot, ~slot);
      first_action = depth == 0 ? action : first_action;
      game.apply(state, action);
    }
    if (slot < 0) {
      rng.next();
      ++result.nodes;
    }
    result.moves += depth + play_out_randomly(state, game.rules(), rng, kTricks);
    const float reward = game.reward(state);
    const std::array rewards = {reward, -reward};
    forest.back_up(rewards);
    result.count(first_action, rewards[root.position.seat]);
    result.depth = std::max(result.depth, depth);
  }
  return result;
}

}  // namespace pinochle
