// Our own generator and shuffle: the standard library's distributions differ between platforms.
#pragma once

#include <cstdint>
#include <iterator>
#include <utility>

#include "pinochle/bits.hpp"

namespace pinochle {

// Several small choices from one random word: each roll uses what the last one left over.
// The bias is under the product of the bounds / 2^32.
class Dice {
 public:
  constexpr explicit Dice(std::uint32_t word) : word_(word) {}

  constexpr int roll(int bound) {
    const std::uint64_t product = word_ * static_cast<std::uint64_t>(bound);
    word_ = static_cast<std::uint32_t>(product);
    return static_cast<int>(product >> 32);
  }
  int pick(std::uint64_t set) { return nth_bit(set, roll(count_bits(set))); }

 private:
  std::uint32_t word_;
};

// SplitMix64 (Steele, Lea and Flood 2014).
class Rng {
 public:
  constexpr explicit Rng(std::uint64_t seed) : state_(seed) {}

  constexpr std::uint64_t next() {
    std::uint64_t word = state_ += 0x9E3779B97F4A7C15;
    word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9;
    word = (word ^ (word >> 27)) * 0x94D049BB133111EB;
    return word ^ (word >> 31);
  }
  constexpr std::uint32_t next32() { return static_cast<std::uint32_t>(next() >> 32); }

  // In [0, bound), with a bias under bound / 2^32.
  constexpr int below(int bound) { return Dice(next32()).roll(bound); }
  // In [0, 1).
  constexpr float fraction() { return static_cast<float>(next() >> 40) * 0x1p-24F; }
  // The position of one of the set bits.
  int pick(std::uint64_t set) { return nth_bit(set, below(count_bits(set))); }

  template <class Range>
  constexpr void shuffle(Range&& items) {
    for (int left = static_cast<int>(std::size(items)); left > 1; --left) {
      std::swap(items[left - 1], items[below(left)]);
    }
  }

 private:
  std::uint64_t state_;
};

// The seed of the `index`th independent stream under `seed`.
constexpr std::uint64_t derive_seed(std::uint64_t seed, std::uint64_t index) {
  return Rng(Rng(seed).next() ^ index).next();
}

}  // namespace pinochle
