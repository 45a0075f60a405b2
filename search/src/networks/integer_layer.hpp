// A layer whose products are taken in 8-bit integers. Their sums are exact, and so the same on every
// instruction set, alone or in a batch.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "networks/network.hpp"

namespace pinochle::large {

// Rows of activations as bytes from 0 to 127, which no processor's pairwise sums can overflow.
struct ByteRows {
  const std::uint8_t* bytes;
  std::size_t stride;
  const float* scales;  // one a row: a value is its scale times its byte less `zero`
  int zero;
  int count;
};

// Rounds rows of floats, each on its own scale.
class Quantiser {
 public:
  ByteRows operator()(const float* values, int count, int width, bool is_signed);

 private:
  std::vector<std::uint8_t> bytes_;
  std::vector<float> scales_;
};

class IntegerLayer {
 public:
  static constexpr int kGroup = 16;  // outputs that are summed side by side

  IntegerLayer() = default;
  // `weights` has a row for each output. The inputs are a multiple of 4, and the outputs of `kGroup`.
  IntegerLayer(std::span<const float> weights, std::span<const float> bias);

  // Sets or adds to a row of `out` for each of the rows.
  void apply(const ByteRows& rows, float* out, bool adds) const;

 private:
  int inputs_ = 0;
  int outputs_ = 0;
  // For each group of outputs, for each four inputs: the group's 16 x 4 weights.
  std::vector<std::int8_t, LineAligned<std::int8_t>> packed_;
  Floats scales_;
  Floats bias_;
  std::vector<std::int32_t> sums_;  // of each output's weights
};

}  // namespace pinochle::large
