#include "networks/integer_layer.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#ifdef __SSE2__
#include <immintrin.h>
#endif

namespace pinochle::large {
namespace {

constexpr int kGroup = IntegerLayer::kGroup;
constexpr int kQuadBytes = 4 * kGroup;
constexpr int kMostByte = 127;
constexpr int kSignedZero = 64;
// A tile of so many rows and groups is summed in registers.
constexpr int kTileRows = 4;
constexpr int kTileGroups = 4;
using Tile = std::array<std::array<std::int32_t, kTileGroups * kGroup>, kTileRows>;

struct Operands {
  const std::uint8_t* bytes;
  std::size_t stride;
  const std::int8_t* weights;
  int quads;  // of inputs

  std::int32_t quad(int row, int index) const {
    std::int32_t four = 0;
    std::memcpy(&four, bytes + row * stride + 4 * index, sizeof four);
    return four;
  }
  const std::int8_t* weights_at(int group, int index) const {
    return weights + (group * quads + index) * kQuadBytes;
  }
};

// NOLINTBEGIN(modernize-avoid-c-arrays): a std::array would drop the vectors' attributes
#if defined(__AVX512BW__)
// Each adds to every sum the products of four bytes and four weights.
__m512i plain_add(__m512i sums, __m512i four, __m512i weights) {
  return _mm512_add_epi32(sums, _mm512_madd_epi16(_mm512_maddubs_epi16(four, weights), _mm512_set1_epi16(1)));
}
[[gnu::target("avx512vnni")]] __m512i vnni_add(__m512i sums, __m512i four, __m512i weights) {
  return _mm512_dpbusd_epi32(sums, four, weights);
}

// Inlined so that it takes on its caller's instruction set.
template <int Rows, int Groups, auto Add>
[[gnu::always_inline]] inline void sums_by(const Operands& in, Tile& tile) {
  __m512i sums[Rows][Groups] = {};
  for (int index = 0; index < in.quads; ++index) {
#pragma GCC unroll 4
    for (int row = 0; row < Rows; ++row) {
      const __m512i four = _mm512_set1_epi32(in.quad(row, index));
#pragma GCC unroll 4
      for (int group = 0; group < Groups; ++group)
        sums[row][group] = Add(sums[row][group], four, _mm512_load_si512(in.weights_at(group, index)));
    }
  }
#pragma GCC unroll 4
  for (int row = 0; row < Rows; ++row) {
#pragma GCC unroll 4
    for (int group = 0; group < Groups; ++group)
      _mm512_storeu_si512(&tile[row][group * kGroup], sums[row][group]);
  }
}

template <int Rows, int Groups>
void plain_sums(const Operands& in, Tile& tile) {
  sums_by<Rows, Groups, plain_add>(in, tile);
}

// Not every processor with AVX-512 has VNNI.
template <int Rows, int Groups>
[[gnu::target("avx512vnni")]] void vnni_sums(const Operands& in, Tile& tile) {
  sums_by<Rows, Groups, vnni_add>(in, tile);
}
#elif defined(__AVX2__)
template <int Rows, int Groups>
void plain_sums(const Operands& in, Tile& tile) {
  for (int group = 0; group < Groups; ++group) {
    __m256i sums[Rows][2] = {};
    for (int index = 0; index < in.quads; ++index) {
      const auto* weights = reinterpret_cast<const __m256i*>(in.weights_at(group, index));
#pragma GCC unroll 4
      for (int row = 0; row < Rows; ++row) {
        const __m256i four = _mm256_set1_epi32(in.quad(row, index));
        for (const int half : {0, 1}) {
          const __m256i pairs = _mm256_maddubs_epi16(four, weights[half]);
          sums[row][half] = _mm256_add_epi32(sums[row][half], _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
        }
      }
    }
    for (int row = 0; row < Rows; ++row) std::memcpy(&tile[row][group * kGroup], sums[row], sizeof sums[row]);
  }
}
#else
template <int Rows, int Groups>
void plain_sums(const Operands& in, Tile& tile) {
  for (int group = 0; group < Groups; ++group) {
    for (int row = 0; row < Rows; ++row) {
      // Written so that a compiler can use 16-bit vectors: no product, nor a sum of two, overflows them.
      std::array<std::int32_t, kQuadBytes> sums{};
      for (int index = 0; index < in.quads; ++index) {
        const std::int32_t four = in.quad(row, index);
        if (four == 0) continue;
        std::array<std::int32_t, kGroup> fours;
        fours.fill(four);
        const auto bytes = std::bit_cast<std::array<std::uint8_t, kQuadBytes> >(fours);
        const std::int8_t* weights = in.weights_at(group, index);
        for (int i = 0; i < kQuadBytes; ++i) sums[i] += static_cast<std::int16_t>(bytes[i] * weights[i]);
      }
      for (int i = 0; i < kGroup; ++i)
        tile[row][group * kGroup + i] = sums[4 * i] + sums[4 * i + 1] + sums[4 * i + 2] + sums[4 * i + 3];
    }
  }
}
#endif
// NOLINTEND(modernize-avoid-c-arrays)

template <int Rows, int Groups>
void sums_of(const Operands& in, Tile& tile) {
#ifdef __AVX512BW__
  if (__builtin_cpu_supports("avx512vnni")) {
    vnni_sums<Rows, Groups>(in, tile);
    return;
  }
#endif
  plain_sums<Rows, Groups>(in, tile);
}

}  // namespace

ByteRows Quantiser::operator()(const float* values, int count, int width, bool is_signed) {
  bytes_.resize(std::max(bytes_.size(), static_cast<std::size_t>(count) * width));
  scales_.resize(std::max<std::size_t>(scales_.size(), count));
  const int zero = is_signed ? kSignedZero : 0;
  for (int row = 0; row < count; ++row) {
    const float* __restrict in = values + row * width;
    std::uint8_t* __restrict out = &bytes_[row * width];
    // Without their signs, floats sort as their bits do. The floor keeps an empty row from dividing by zero.
    std::int32_t largest = std::bit_cast<std::int32_t>(1e-12F);
    for (int i = 0; i < width; ++i)
      largest = std::max(largest, std::bit_cast<std::int32_t>(in[i]) & INT32_MAX);
    scales_[row] = std::bit_cast<float>(largest) / static_cast<float>(kMostByte - zero);
    const float steps = 1 / scales_[row];
    const float rounding = static_cast<float>(zero) + 0.5F;
    for (int i = 0; i < width; ++i)
      out[i] = static_cast<std::uint8_t>(static_cast<int>(in[i] * steps + rounding));
  }
  return {bytes_.data(), static_cast<std::size_t>(width), scales_.data(), zero, count};
}

IntegerLayer::IntegerLayer(std::span<const float> weights, std::span<const float> bias)
    : inputs_(static_cast<int>(weights.size() / bias.size())),
      outputs_(static_cast<int>(bias.size())),
      packed_(weights.size()),
      scales_(outputs_),
      bias_(bias.begin(), bias.end()),
      sums_(outputs_) {
  for (int output = 0; output < outputs_; ++output) {
    const std::span<const float> row = weights.subspan(output * inputs_, inputs_);
    float largest = 1e-12F;
    for (const float weight : row) largest = std::max(largest, std::abs(weight));
    scales_[output] = largest / kMostByte;
    for (int input = 0; input < inputs_; ++input) {
      const auto rounded = static_cast<int>(std::lround(row[input] / scales_[output]));
      const int quad = output / kGroup * (inputs_ / 4) + input / 4;
      packed_[quad * kQuadBytes + output % kGroup * 4 + input % 4] = static_cast<std::int8_t>(rounded);
      sums_[output] += rounded;
    }
  }
}

void IntegerLayer::apply(const ByteRows& rows, float* out, bool adds) const {
  alignas(64) Tile tile;
  const auto do_tile = [&]<int Rows, int Groups>(int row, int output) {
    sums_of<Rows, Groups>(
        {rows.bytes + row * rows.stride, rows.stride, &packed_[output * inputs_], inputs_ / 4}, tile);
    const float* __restrict scales = &scales_[output];
    const float* __restrict bias = &bias_[output];
    const std::int32_t* __restrict sums = &sums_[output];
    for (int i = 0; i < Rows; ++i) {
      float* __restrict own = out + (row + i) * outputs_ + output;
      const float scale = rows.scales[row + i];
      const int zero = rows.zero;
      if (!adds) std::fill_n(own, Groups * kGroup, 0.0F);
      for (int j = 0; j < Groups * kGroup; ++j)
        own[j] += static_cast<float>(tile[i][j] - zero * sums[j]) * scale * scales[j] + bias[j];
    }
  };
  // The weights of a few groups stay in the nearest cache while all the rows go by.
  const auto do_groups = [&]<int Groups>(int output) {
    int row = 0;
    for (; row + kTileRows <= rows.count; row += kTileRows)
      do_tile.template operator()<kTileRows, Groups>(row, output);
    for (; row < rows.count; ++row) do_tile.template operator()<1, Groups>(row, output);
  };
  int output = 0;
  for (; output + kTileGroups * kGroup <= outputs_; output += kTileGroups * kGroup)
    do_groups.template operator()<kTileGroups>(output);
  for (; output + 2 * kGroup <= outputs_; output += 2 * kGroup) do_groups.template operator()<2>(output);
  if (output < outputs_) do_groups.template operator()<1>(output);
}

}  // namespace pinochle::large
