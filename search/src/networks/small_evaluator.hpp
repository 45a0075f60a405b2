// The four small networks as an evaluator.
#pragma once

#include <span>

#include "networks/meld_correction.hpp"
#include "networks/weights.hpp"
#include "pinochle/search/evaluator.hpp"

namespace pinochle {

// Where the policy network puts an action's logit.
int policy_output(Action action, Suit trump);
void read_logits(std::span<const float> outputs, Suit trump, Logits& logits);

class SmallEvaluator final : public Evaluator {
 public:
  // `marked` is a player whom the value network was trained to tell apart, if any.
  explicit SmallEvaluator(const Weights& weights, int marked = -1) : weights_(weights), marked_(marked) {}
  // Allows for what melds score under these rules.
  SmallEvaluator(const Weights& weights, const Rules& played)
      : weights_(weights), melds_(weights.rules, played) {}

  void policy(std::span<const Moment> moments, std::span<Logits> logits) override;
  void value(std::span<const TracedState> worlds, std::span<float> margins) override;
  void belief(const Moment& moment, std::span<const Cards> guesses, std::span<float> log_odds) override;

 private:
  void value_slice(std::span<const TracedState> worlds, std::span<float> margins);

  const Weights& weights_;
  int marked_ = -1;
  MeldCorrection melds_;
  Minibatch batch_;
  Minibatch playoffs_;
};

}  // namespace pinochle
