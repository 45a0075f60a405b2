// Sorts a short list in every vector lane at once, by Batcher's merge exchange (Knuth, TAOCP 5.2.2 M).
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <cstddef>

#include "common/word.hpp"

namespace pinochle::simd {

// Putting each pair of places in order, in turn, sorts any list of one length.
struct SortingNetwork {
  static constexpr std::size_t kMostPairs = 256;

  constexpr explicit SortingNetwork(std::size_t length) {
    const std::size_t top = std::bit_ceil(length) / 2;
    for (std::size_t p = top; p > 0; p /= 2) {
      for (std::size_t q = 2 * top, r = 0, gap = p; q > p; q /= 2, gap = q - p, r = p) {
        for (std::size_t i = 0; i + gap < length; ++i) {
          if ((i & p) == r) pairs[size++] = {i, i + gap};
        }
      }
    }
  }

  std::array<std::array<std::size_t, 2>, kMostPairs> pairs{};
  std::size_t size = 0;
};

// Sorts the first `count` keys, and overwrites the others. The network is unrolled so that keys stay in
// registers, and so is built for a few lengths only.
template <class Word, std::size_t Room, std::size_t Length = Room>
void sort_lanes(std::array<Word, Room>& keys, std::size_t count) {
  if constexpr (constexpr std::size_t kShorter = 2 * Length / 3; kShorter >= 8) {
    if (count <= kShorter) return sort_lanes<Word, Room, kShorter>(keys, count);
  }
  std::fill(keys.begin() + count, keys.begin() + Length, Word{} + INT_MAX);
  static constexpr SortingNetwork kNetwork(Length);
#pragma GCC unroll 256
  for (std::size_t i = 0; i < kNetwork.size; ++i) {
    const auto [low, high] = kNetwork.pairs[i];
    const Word first = keys[low];
    const Word second = keys[high];
    keys[low] = first < second ? first : second;
    keys[high] = larger(first, second);
  }
}

}  // namespace pinochle::simd
