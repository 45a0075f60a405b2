// Checks on errors and on frequencies.
#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>

#include "pinochle/stock.hpp"

namespace pinochle::testing {

// The message with which `call` refuses its input.
template <class Call>
std::string refusal(Call call) {
  try {
    call();
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
  return "(accepted)";
}

using Frequencies = std::map<std::uint64_t, double>;

inline double total_of(const Frequencies& frequencies) {
  double total = 0;
  for (const auto& [key, frequency] : frequencies) total += frequency;
  return total;
}

// Pearson's test, two-sided, at four standard deviations in Wilson and Hilferty's approximation.
inline bool fits(const Frequencies& counts, const Frequencies& weights) {
  for (const auto& [key, count] : counts) {
    if (!weights.contains(key)) return false;
  }
  const double scale = total_of(counts) / total_of(weights);
  double chi_square = 0;
  for (const auto& [key, weight] : weights) {
    const double count = counts.contains(key) ? counts.at(key) : 0;
    chi_square += std::pow(count - scale * weight, 2) / (scale * weight);
  }
  const auto freedom = static_cast<double>(weights.size() - 1);
  const double variance = 2 / (9 * freedom);
  return std::abs(std::cbrt(chi_square / freedom) - (1 - variance)) < 4 * std::sqrt(variance);
}

// The face-down cards in their order, once there are at most twelve. It tells the worlds of a position apart.
inline std::uint64_t order_of(const Stock& stock, int trick) {
  std::uint64_t key = 0;
  for (int slot = 2 * trick; slot < Stock::kUpcardSlot; ++slot) key = key * kFaces + stock.at(slot).id();
  return key;
}

}  // namespace pinochle::testing
