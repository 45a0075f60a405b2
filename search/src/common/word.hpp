// A Word is one 32-bit integer, or a vector of them with one world to a lane. Code written with the
// helpers here has no branch on the cards, and serves both.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "pinochle/cards.hpp"

#ifdef __SSE2__
#include <immintrin.h>
#endif

namespace pinochle::simd {

#if defined(__AVX512F__)
inline constexpr int kNativeLanes = 16;
#elif defined(__AVX2__)
inline constexpr int kNativeLanes = 8;
#else
inline constexpr int kNativeLanes = 4;  // SSE2 or NEON; elsewhere the compiler unrolls it
#endif

template <int Lanes>
struct VectorOf {
  using Signed [[gnu::vector_size(4 * Lanes)]] = std::int32_t;
  using Floats [[gnu::vector_size(4 * Lanes)]] = float;
  using Unsigned [[gnu::vector_size(4 * Lanes)]] = std::uint32_t;
};
template <int Lanes>
using Vector = typename VectorOf<Lanes>::Signed;

template <class Word>
inline constexpr int kLanesOf = sizeof(Word) / 4;

constexpr int word_of(Faces faces) { return static_cast<int>(faces); }

// A mask is a Word of all ones or all zeros. Comparing vectors gives one already.
constexpr int mask(bool condition) { return -static_cast<int>(condition); }
template <class Word>
constexpr Word mask(Word compared) {
  return compared;
}

// The mask of bit `id`.
template <class Word>
constexpr Word has(Word bits, int id) {
#ifdef __AVX512F__
  // One test into a mask register, which the next operation uses for free.
  if constexpr (kLanesOf<Word> == 16) return (bits & (1 << id)) != 0;
#endif
  return (bits << (31 - id)) >> 31;
}

template <class Word>
constexpr Word choose(Word condition, Word then, Word otherwise) {
  return otherwise ^ ((then ^ otherwise) & condition);
}

template <class Word>
constexpr void swap_where(Word lanes, Word& a, Word& b) {
  const Word difference = (a ^ b) & lanes;
  a ^= difference;
  b ^= difference;
}

template <class Word>
constexpr Word larger(Word a, Word b) {
  return a > b ? a : b;
}

// Every face of the suits that `faces` has. Adding 31 carries any lower rank up to the ace.
template <class Word>
constexpr Word suits_of(Word faces) {
  const Word aces = (faces | ((faces & 0x7DF7DF) + 0x7DF7DF)) & word_of(faces_of(Rank::kAce));
  return (aces << 1) - (aces >> 5);
}

// The bits that any lane has.
template <class Word>
constexpr Faces in_any_lane(Word bits) {
  if constexpr (std::is_integral_v<Word>) {
    return bits;
  } else {
    Faces all = 0;
    for (int lane = 0; lane < kLanesOf<Word>; ++lane) all |= bits[lane];
    return all;
  }
}

// One bit for each lane that is zero.
inline unsigned zero_lanes(Vector<kNativeLanes> word) {
#if defined(__AVX512F__)
  return _mm512_testn_epi32_mask(std::bit_cast<__m512i>(word), std::bit_cast<__m512i>(word));
#elif defined(__AVX2__)
  return _mm256_movemask_ps(std::bit_cast<__m256>(word == 0));
#elif defined(__SSE2__)
  return _mm_movemask_ps(std::bit_cast<__m128>(word == 0));
#else
  return in_any_lane((word == 0) & Vector<4>{1, 2, 4, 8});
#endif
}

template <class Word>
bool any_lane(Word bits) {
  if constexpr (kLanesOf<Word> == kNativeLanes) return zero_lanes(bits) != (1U << kNativeLanes) - 1;
  return in_any_lane(bits) != 0;
}

// The mask of the lanes whose bits these are.
template <class Word>
Word mask_of(unsigned lanes) {
  Word bits{};
  for (int lane = 0; lane < kLanesOf<Word>; ++lane) bits[lane] = 1 << lane;
  return (bits & static_cast<int>(lanes)) != 0;
}

// The upper halves of the 64-bit products.
template <class Unsigned>
Unsigned high_product(Unsigned a, Unsigned b) {
  using Pairs [[gnu::vector_size(sizeof(Unsigned))]] = std::uint64_t;
  // Of the even lanes. g++ would take three multiplications for it.
  const auto product = [](Pairs x, Pairs y) {
#ifdef __AVX512F__
    if constexpr (sizeof x == 64) return (Pairs)_mm512_mul_epu32((__m512i)x, (__m512i)y);
#endif
#ifdef __AVX2__
    if constexpr (sizeof x == 32) return (Pairs)_mm256_mul_epu32((__m256i)x, (__m256i)y);
#endif
#ifdef __SSE2__
    if constexpr (sizeof x == 16) return (Pairs)_mm_mul_epu32((__m128i)x, (__m128i)y);
#endif
    return (x & UINT32_MAX) * (y & UINT32_MAX);
  };
  return (Unsigned)(product((Pairs)a, (Pairs)b) >> 32 |
                    (product((Pairs)a >> 32, (Pairs)b >> 32) & ~std::uint64_t{UINT32_MAX}));
}

using Row = std::array<std::int32_t, 16>;

// One load. g++ would copy a whole row in narrower pieces, and reading those back stalls the processor.
inline Vector<kNativeLanes> part_of(const Row& row, int part) {
  Vector<kNativeLanes> word;
  std::memcpy(&word, &row[static_cast<std::size_t>(part) * kNativeLanes], sizeof word);
  return word;
}

// The place of each lane's one bit, by its exponent as a float. Negative where there is none.
template <class Word>
Word place_of_bit(Word bit) {
  return ((Word) __builtin_convertvector(bit, typename VectorOf<kLanesOf<Word>>::Floats) >> 23) - 127;
}

// In each lane, the entry of `row` at the place of the one bit in `bit`, or 0 where there is none.
template <class Word>
Word entry_at(const Row& row, Word bit) {
  // Only the low four bits of an index count.
  const Word place = place_of_bit(bit);
#if defined(__AVX512F__)
  if constexpr (kLanesOf<Word> == kNativeLanes)
    return (Word)_mm512_maskz_permutexvar_epi32(~zero_lanes(bit), (__m512i)place, (__m512i)part_of(row, 0));
#elif defined(__AVX2__)
  if constexpr (kLanesOf<Word> == kNativeLanes) {
    const auto half = [&](int part) {
      return (Word)_mm256_permutevar8x32_epi32((__m256i)part_of(row, part), (__m256i)place);
    };
    return (bit > 0xFF ? half(1) : half(0)) & (bit > 0);
  }
#endif
  Word entry{};
  for (int lane = 0; lane < kLanesOf<Word>; ++lane) entry[lane] = row[place[lane] & 15];
  return entry & (bit > 0);
}

// The quads of every fourth lane from `first` on, side by side.
template <int Lanes, class Word>
Vector<Lanes> quads_from(const Vector<4>* table, const Word& indices, int first) {
  if constexpr (Lanes == 4) {
    return table[static_cast<unsigned>(indices[first])];
  } else {
    return [&]<int... Lane>(std::integer_sequence<int, Lane...>) {
      return __builtin_shufflevector(quads_from<Lanes / 2>(table, indices, first),
                                     quads_from<Lanes / 2>(table, indices, first + Lanes / 2), Lane...);
    }(std::make_integer_sequence<int, Lanes>());
  }
}

// Within each four lanes, runs of `Run` lanes from `a` and `b` in turn, out of their lower or upper halves.
template <int Run, int Half, class Word>
Word interleaved(Word a, Word b) {
  return [&]<int... Lane>(std::integer_sequence<int, Lane...>) {
    return __builtin_shufflevector(a, b,
                                   (Lane / 4 * 4 + 2 * Half + (Run == 1 ? Lane % 4 / 2 : Lane % 2) +
                                    Lane / Run % 2 * kLanesOf<Word>)...);
  }(std::make_integer_sequence<int, kLanesOf<Word>>());
}

// In each lane, the four words of its entry in the table. Loads and shuffles beat the gather instructions.
template <class Word>
std::array<Word, 4> gather_quads(const Vector<4>* table, Word indices) {
  const auto quads = [&](int first) { return quads_from<kLanesOf<Word>>(table, indices, first); };
  const std::array all = {quads(0), quads(1), quads(2), quads(3)};
  const std::array low = {interleaved<1, 0>(all[0], all[1]), interleaved<1, 0>(all[2], all[3])};
  const std::array high = {interleaved<1, 1>(all[0], all[1]), interleaved<1, 1>(all[2], all[3])};
  return {interleaved<2, 0>(low[0], low[1]), interleaved<2, 1>(low[0], low[1]),
          interleaved<2, 0>(high[0], high[1]), interleaved<2, 1>(high[0], high[1])};
}

// Cards, with the two copies in a Word each.
template <class Word>
struct Plane {
  Word first{};
  Word second{};

  constexpr Word any() const { return first | second; }
  constexpr Word both() const { return first & second; }
  constexpr Plane without(Plane other) const { return {first & ~other.first, second & ~other.second}; }
  constexpr Plane operator|(Plane other) const { return {first | other.first, second | other.second}; }
  constexpr Plane operator&(auto faces) const { return {first & faces, second & faces}; }
  constexpr Plane operator+(Plane pile) const {
    return {first | pile.first, second | pile.second | (first & pile.first)};
  }

  // From the bits of Cards.
  void set(int lane, std::uint64_t copies) {
    first[lane] = static_cast<int>(copies);
    second[lane] = static_cast<int>(copies >> 32);
  }

  // `card` has one bit, or none to do nothing.
  constexpr void add(Word card) { *this = {first | card, second | (first & card)}; }
  constexpr void remove(Word card) { *this = {choose(card, second, first), second & ~card}; }
};

template <class Word>
constexpr void swap_where(Word lanes, Plane<Word>& a, Plane<Word>& b) {
  swap_where(lanes, a.first, b.first);
  swap_where(lanes, a.second, b.second);
}

constexpr Plane<int> plane_of(Cards cards) { return {word_of(cards.first()), word_of(cards.second())}; }

}  // namespace pinochle::simd
