// Bit operations that the standard library lacks.
#pragma once

#include <bit>
#include <cassert>
#include <concepts>
#include <cstdint>
#include <type_traits>

#ifdef __BMI2__
#include <immintrin.h>
#endif

namespace pinochle {

// The positions of a word's set bits, lowest first, for a range-based for.
template <std::unsigned_integral Word>
class BitsOf {
 public:
  constexpr explicit BitsOf(Word word) : word_(word) {}
  constexpr BitsOf begin() const { return *this; }
  constexpr BitsOf end() const { return BitsOf(0); }
  constexpr int operator*() const { return std::countr_zero(word_); }
  constexpr void operator++() { word_ &= word_ - 1; }
  constexpr bool operator==(const BitsOf&) const = default;

 private:
  Word word_;
};

constexpr int count_bits(std::uint64_t word) {
#if defined(__x86_64__) && !defined(__POPCNT__)
  // Without the instruction, std::popcount is a library call.
  word -= (word >> 1) & 0x5555555555555555;
  word = (word & 0x3333333333333333) + ((word >> 2) & 0x3333333333333333);
  return static_cast<int>((((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101) >> 56);
#else
  return std::popcount(word);
#endif
}

namespace detail {

inline std::uint64_t nth_bit_alone(std::uint64_t word, int n) {
  assert(n < count_bits(word));
#ifdef __BMI2__
  return _pdep_u64(std::uint64_t{1} << n, word);
#else
  for (; n > 0; --n) word &= word - 1;
  return word & (0 - word);
#endif
}

}  // namespace detail

// The position of the set bit that has `n` set bits below it.
inline int nth_bit(std::uint64_t word, int n) { return std::countr_zero(detail::nth_bit_alone(word, n)); }

// The bits of `word` that lie under `mask`, moved down next to each other.
inline std::uint64_t pack_bits(std::uint64_t word, std::uint64_t mask) {
#ifdef __BMI2__
  return _pext_u64(word, mask);
#else
  std::uint64_t packed = 0;
  if ((mask & ~word) == 0 && mask != ~std::uint64_t{0}) return (std::uint64_t{1} << count_bits(mask)) - 1;
  for (int place = 0; const int bit : BitsOf(mask)) packed |= (word >> bit & 1) << place++;
  return packed;
#endif
}

// All ones if `condition`, else zero: for choices that a branch predictor could not learn.
template <std::unsigned_integral Word>
constexpr Word mask_if(bool condition) {
  return Word{0} - static_cast<Word>(condition);
}

// `first` unless it is zero, without a branch, which no hint keeps g++ from making.
constexpr std::uint32_t or_else(std::uint32_t first, std::uint32_t second) {
#ifdef __x86_64__
  if (!std::is_constant_evaluated()) {
    asm("test %0, %0; cmovz %1, %0" : "+r"(first) : "r"(second) : "cc");
    return first;
  }
#endif
  return first != 0 ? first : second;
}

}  // namespace pinochle
