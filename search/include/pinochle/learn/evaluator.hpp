// Asks the networks about many positions at once. Keep one for each thread.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "pinochle/learn/weights.hpp"

namespace pinochle {

// Zero for an illegal action.
using Chances = std::array<float, kActions>;

// Where a policy network puts an action's logit.
int policy_output(Action action, Suit trump);
Chances softmax(std::span<const float> outputs, Actions legal, Suit trump);
Action likeliest(std::span<const float> outputs, Actions legal, Suit trump);
Action draw_action(const Chances& chances, Actions legal, Rng& rng);

class Evaluator {
 public:
  Evaluator(const Weights& weights, const Rules& rules) : weights_(weights), rules_(rules) {}

  // For a player whose turn it is, in the stock phase.
  Chances chances(const Position& position);
  Action act(const Position& position);

  // Moves each state on by the policy's likeliest actions, until it is over, or trick `until` (counted
  // from 0) has been won, or the playoff is due. Each player sees their own position alone.
  // Adds the number of actions to `moves`.
  void play(std::span<State> states, int until, std::span<int> moves);

  // The margin, in points, that player 0 can expect from the rest of each deal, or zero past the
  // playoff's first lead. `marked` is a player whom the value network was trained to tell apart, if any.
  void value(std::span<const State> states, std::span<float> margins, int marked = -1);
  // How many decisions `play` has asked the policy for.
  std::int64_t decisions() const { return decisions_; }

 private:
  std::span<const float> outputs_for(const Position& position);

  const Weights& weights_;
  const Rules& rules_;
  Pass policy_, value_, playoff_;
  std::vector<Cards> gone_;
  std::vector<std::size_t> waiting_;
  std::int64_t decisions_ = 0;
};

}  // namespace pinochle
