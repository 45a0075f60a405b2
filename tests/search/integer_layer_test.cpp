#include "networks/integer_layer.hpp"

#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "pinochle/random.hpp"

namespace pinochle::testing {
namespace {

// Whole numbers that reach both ends of their range, which the rounding to bytes then leaves as they are.
std::vector<float> whole_rows(int rows, int width, int low, int high, Rng& rng) {
  std::vector<float> values(static_cast<std::size_t>(rows) * width);
  for (float& value : values)
    value = static_cast<float>(rng.below(3) == 0 ? high : low + rng.below(high - low + 1));
  for (int row = 0; row < rows; ++row) values[row * width] = static_cast<float>(high);
  return values;
}

TEST_CASE("An integer layer gives the plain product exactly, for every shape of tile") {
  Rng rng(1);
  large::Quantiser quantiser;
  for (const int outputs : {16, 32, 48, 64, 112}) {
    for (const int inputs : {4, 20, 208}) {
      for (const int count : {1, 3, 4, 9}) {
        const bool is_signed = rng.below(2) == 0;
        const std::vector<float> weights = whole_rows(outputs, inputs, -127, 127, rng);
        const std::vector<float> bias = whole_rows(1, outputs, -9, 9, rng);
        const std::vector<float> rows =
            whole_rows(count, inputs, is_signed ? -63 : 0, is_signed ? 63 : 127, rng);
        const bool adds = rng.below(2) == 0;
        std::vector<float> found(static_cast<std::size_t>(count) * outputs, 1);
        large::IntegerLayer(weights, bias)
            .apply(quantiser(rows.data(), count, inputs, is_signed), found.data(), adds);
        for (int place = 0; place < count * outputs; ++place) {
          float plain = bias[place % outputs] + (adds ? 1.0F : 0.0F);
          for (int i = 0; i < inputs; ++i)
            plain += rows[place / outputs * inputs + i] * weights[place % outputs * inputs + i];
          CAPTURE(outputs, inputs, count, place);
          REQUIRE(found[place] == plain);
        }
      }
    }
  }
}

TEST_CASE("A row of zeros gives the bias") {
  const std::vector<float> bias(16, 3);
  const std::vector<float> zeros(4);
  std::vector<float> found(16);
  large::Quantiser quantiser;
  large::IntegerLayer(std::vector<float>(64, 1), bias)
      .apply(quantiser(zeros.data(), 1, 4, true), found.data(), false);
  CHECK(found == bias);
}

}  // namespace
}  // namespace pinochle::testing
