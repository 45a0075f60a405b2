// The small networks' optimiser.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>

namespace pinochle {

// Adam (Kingma and Ba 2015), with decoupled weight decay (Loshchilov and Hutter 2019).
inline void descend(std::span<float> weights, std::span<const float> gradient, std::span<float> mean,
                    std::span<float> square, float rate, std::uint64_t step) {
  constexpr float kMeanDecay = 0.9F;
  constexpr float kSquareDecay = 0.998F;
  constexpr float kWeightDecay = 0.01F;
  constexpr float kTiny = 1e-15F;  // keeps unused rows clear of slow denormal numbers
  const auto steps = static_cast<float>(step);
  const float size = rate * std::sqrt(1 - std::pow(kSquareDecay, steps)) / (1 - std::pow(kMeanDecay, steps));
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const float slope = gradient[i] + kTiny;
    mean[i] = kMeanDecay * mean[i] + (1 - kMeanDecay) * slope;
    square[i] = kSquareDecay * square[i] + (1 - kSquareDecay) * slope * slope;
    weights[i] -= size * mean[i] / (std::sqrt(square[i]) + 1e-5F) + rate * kWeightDecay * weights[i];
  }
}

}  // namespace pinochle
