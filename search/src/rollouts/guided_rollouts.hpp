// Rollouts that an evaluator may play, and may cut short with its estimate.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "rollouts/policy_play.hpp"
#include "rollouts/rollouts.hpp"

namespace pinochle {

struct Guidance {
  // With `value`, the evaluator values a world after each of `horizon` more tricks, or at the playoff.
  // A horizon of 12 leaves it to the playoff alone.
  bool value = false;
  int horizon = 0;
  // For comparing actions in shared worlds: the first trick that they leave undrawn. The horizon counts from
  // there, and the draws are paired.
  std::optional<int> paired_from = std::nullopt;
  Opponent* opponent = nullptr;  // plays its seat in the policy's rollouts
};

// A rollout and a batch rollout for TracedGame.
class GuidedRollouts {
 public:
  // `plain` plays where the policy does not.
  GuidedRollouts(Rollouts plain, const Guidance& guidance, Evaluator& evaluator);

  Outcome operator()(TracedState& world, Rng& rng);
  void operator()(std::span<TracedState> worlds, std::span<Outcome> outcomes, Rng& rng);

 private:
  void advance(std::span<TracedState> worlds, int until, Rng& rng);
  void evaluate(std::span<TracedState> worlds, float share, std::span<Outcome> outcomes, Rng& rng);

  Rollouts plain_;
  Guidance guidance_;
  Evaluator& evaluator_;
  std::optional<PolicyPlay> policy_;
  std::vector<Action> actions_;
  std::vector<float> margins_;
  std::vector<int> lengths_;  // of the trails before they advanced
};

}  // namespace pinochle
