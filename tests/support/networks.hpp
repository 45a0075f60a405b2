// Networks that have learned nothing, and what an evaluator makes of a deal.
#pragma once

#include "networks/choice.hpp"
#include "networks/weights.hpp"
#include "pinochle/deal.hpp"

namespace pinochle::testing {

inline Weights random_weights(std::uint64_t seed, const Rules& rules = {}) {
  Weights weights(rules);
  Rng rng(seed);
  for (Network* network : weights.networks()) network->randomise(rng);
  return weights;
}

inline Logits logits_in(Evaluator& evaluator, const Deal& deal) {
  const Trail trail(deal.history());
  return logits_at(evaluator, {deal.view(deal.player()).position, &trail});
}

inline Action favourite(Evaluator& evaluator, const Deal& deal) {
  return likeliest(logits_in(evaluator, deal), deal.legal());
}

}  // namespace pinochle::testing
