// From an evaluator's logits to actions.
#pragma once

#include <array>
#include <memory>

#include "pinochle/random.hpp"
#include "pinochle/search/evaluator.hpp"

namespace pinochle {

// What a unit of the small policy's logits is worth. Fitted to the gains that long rollouts find.
inline constexpr float kPointsPerLogOdds = 0.6F;
// In points. No network was taught by how much its worst actions trail, so none counts as worse than this.
inline constexpr float kWorstGain = -18;

// Zero for an illegal action.
using Chances = std::array<float, kActions>;

Action likeliest(const Logits& logits, Actions legal);
Chances softmax(const Logits& logits, Actions legal);
Action draw_action(const Chances& chances, Actions legal, Rng& rng);
Logits logits_at(Evaluator& evaluator, const Moment& moment);

// This thread's evaluator of the model. Making one for each decision would cost more than asking it.
std::shared_ptr<Evaluator> thread_evaluator(const std::shared_ptr<const Model>& model, const Rules& rules);

}  // namespace pinochle
