// A layer's weights times its inputs, of which a relu has left most at zero.
//
// Each sum takes its terms in the order of the inputs. So it rounds alike on every instruction set, and
// whether a sample comes alone or in a batch.
#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "common/word.hpp"
#include "pinochle/bits.hpp"

namespace pinochle::sparse {

using Weights = Eigen::Map<const Eigen::MatrixXf>;
using Columns = Eigen::Map<Eigen::MatrixXf>;

// The weights of this many inputs stay in the nearest cache while a batch goes by.
inline constexpr int kBlock = 64;

inline std::uint64_t non_zeros(const float* inputs, int count) {
  constexpr int kLanes = simd::kNativeLanes;
  std::uint64_t zeros = 0;
  int at = 0;
  for (; at + kLanes <= count; at += kLanes) {
    simd::Vector<kLanes> bits;
    std::memcpy(&bits, inputs + at, sizeof bits);
    zeros |= std::uint64_t{simd::zero_lanes(bits)} << at;
  }
  for (; at < count; ++at) zeros |= std::uint64_t{inputs[at] == 0} << at;
  return ~zeros & ~std::uint64_t{0} >> (kBlock - count);
}

// Does the rows from `row` on, in strips whose sums fit in registers. Returns the first row left.
template <int Height>
[[gnu::flatten]] int multiply_strips(Columns& result, const Weights& weights, const Columns& inputs,
                                     int row) {
  using Strip = Eigen::Array<float, Height, 1>;
  // Copies, as the compiler must fear that a store changes the originals.
  const auto [height, width, samples] = std::array{weights.rows(), weights.cols(), inputs.cols()};
  for (; row + Height <= height; row += Height) {
    for (int first = 0; first < width; first += kBlock) {
      const int count = std::min(kBlock, static_cast<int>(width) - first);
      const auto terms_at = [count](const float* input) {
        return count == kBlock ? non_zeros(input, kBlock) : non_zeros(input, count);
      };
      const float* block = weights.col(first).data() + row;
      const float* input = inputs.data() + first;
      float* sums = result.data() + row;
      // Found a sample ahead, so that the end of each loop is known early.
      std::uint64_t next = terms_at(input);
      for (auto left = samples; left > 0; --left, input += width, sums += height) {
        const std::uint64_t terms = std::exchange(next, left > 1 ? terms_at(input + width) : 0);
        Strip sum = Strip::Zero();
        if (first > 0) sum = Strip::Map(sums);
        for (const int i : BitsOf(terms)) sum += input[i] * Strip::Map(block + i * height);
        Strip::Map(sums) = sum;
      }
    }
  }
  return row;
}

inline void multiply(Columns& result, const Weights& weights, const Columns& inputs) {
  int row = 0;
  if constexpr (simd::kNativeLanes > 4) row = multiply_strips<96>(result, weights, inputs, row);
  row = multiply_strips<48>(result, weights, inputs, row);
  row = multiply_strips<32>(result, weights, inputs, row);
  row = multiply_strips<24>(result, weights, inputs, row);
  row = multiply_strips<16>(result, weights, inputs, row);
  multiply_strips<1>(result, weights, inputs, row);
}

}  // namespace pinochle::sparse
