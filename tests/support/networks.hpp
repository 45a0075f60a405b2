// Networks that have learned nothing.
#pragma once

#include "networks/weights.hpp"

namespace pinochle::testing {

inline Weights random_weights(std::uint64_t seed, const Rules& rules = {}) {
  Weights weights(rules);
  Rng rng(seed);
  for (Network* network : weights.networks()) network->randomise(rng);
  return weights;
}

}  // namespace pinochle::testing
