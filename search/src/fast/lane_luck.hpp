// Random choices among the bits of each lane.
#pragma once

#include <bit>
#include <utility>

#include "fast/lanes.hpp"
#include "rollouts/playout.hpp"

namespace pinochle::simd {

// Gives `bits` without its `n` lowest, for n below Most, and takes Most off `bits` itself. Every answer
// is made and one is chosen, so that the work need not wait for n.
template <unsigned Most, class Word>
Word drop_lowest(Word& bits, Word n) {
  if constexpr (Most == 1) {
    return std::exchange(bits, bits & (bits - 1));
  } else {
    constexpr int kHalf = Most / 2;
    const Word few = drop_lowest<kHalf>(bits, n);
    const Word many = drop_lowest<kHalf>(bits, n);
    return (n & kHalf) == 0 ? few : many;
  }
}

// One of each lane's `options`, which are at most 15 of the lowest 24 bits, and seldom more than `Usual`.
// `roll(count)` says how many to skip.
template <int Usual, class Word, class Roll>
[[gnu::always_inline]] inline Word pick_among(Word options, Roll roll) {
  using Unsigned = typename VectorOf<kLanesOf<Word>>::Unsigned;
  const Word pairs = options - (options >> 1 & 0x555555);
  const Word fours = (pairs & 0x333333) + (pairs >> 2 & 0x333333);
  // Each nibble counts the options below it, and so the top one counts all.
  const Unsigned below = (Unsigned)fours * 0x11111110U;
  const Word skipped = roll((Word)(below >> 28));
  if (Usual <= 4 && !any_lane(skipped & ~3)) [[likely]] {
    const Word rest = drop_lowest<4>(options, skipped);
    return rest & -rest;
  }
  // Each nibble of the difference is what is left to skip there. Borrowing starts just above the wanted one.
  const Unsigned spread = (Unsigned)skipped * 0x11111111U;
  const Unsigned left = spread - below;
  const Word from_here = (Word)((spread ^ below ^ left) >> 8 & 0x111111);
  const Word one = from_here & -from_here;
  const Word two = (Word)(left >> 1) & one;
  Word rest = options & (from_here | -from_here);
  rest &= rest - ((Word)left & one);
  rest &= rest - two;
  rest &= rest - two;
  return rest & -rest;
}

// Before it rolls, a luck is told which lanes will: `prepare` takes their mask, and `prepare_all` means all.

// A lane's luck depends on its own seed alone, so results do not depend on how many lanes there are.
template <class Word>
struct HashedLuck {
  using Unsigned = typename VectorOf<kLanesOf<Word>>::Unsigned;
  // A lane's declarations in one trick take numbers that lie 0, 1 and this far from the first.
  static constexpr int kThird = 1001;

  Word seeds;
  Word declared = {};  // the lanes that have rolled for one in this trick
  Unsigned further = {};

  void prepare(int /*trick*/, Turn turn, Word lanes) {
    if (turn == kDeclaration) {
      declared = lanes;
      further = Unsigned{};
    } else if (turn == kAnotherDeclaration) {
      further = (further * (kThird - 1) + 1) & (Unsigned)declared;
      declared |= lanes;
    }
  }
  void prepare_all(int trick, Turn turn) { prepare(trick, turn, Word{} - 1); }
  Word roll(Word count, int trick, Turn turn) const {
    const Word own = turn == kAnotherDeclaration ? (Word)((Unsigned)seeds + further * kStreamStep) : seeds;
    return (random_bits(own, 4 * trick + std::min(turn, kDeclaration), 24) * count) >> 24;
  }
};

// In each lane, the very rolls of `play_out_randomly`. That takes a word for each action, or where it
// `shares_dice`, one for each trick that it leads to.
template <class Word>
class ScalarLuck {
 public:
  explicit ScalarLuck(const Rules& rules) : shares_{shares_dice(rules, false), shares_dice(rules, true)} {}

  void seed(int lane, std::uint64_t word) {
    word |= 1;
    low_[lane] = static_cast<std::uint32_t>(word);
    high_[lane] = static_cast<std::uint32_t>(word >> 32);
  }

  void prepare(int trick, Turn turn, Word lanes) {
    if (turn == kLead) led_ = lanes & mask(shares_[trick >= kStockTricks]);
    if (turn == kReply || turn == kDeclaration) lanes &= ~led_;
    const Unsigned low = low_;
    const Unsigned high = high_;
    const Unsigned dice = dice_;
    advance();
    low_ = choose((Unsigned)lanes, low_, low);
    high_ = choose((Unsigned)lanes, high_, high);
    dice_ = choose((Unsigned)lanes, dice_, dice);
  }
  void prepare_all(int trick, Turn turn) {
    if (turn == kLead || !shares_[trick >= kStockTricks]) advance();
  }

  Word roll(Word count, int /*trick*/, Turn /*turn*/) {
    return (Word)high_product(std::exchange(dice_, dice_ * (Unsigned)count), (Unsigned)count);
  }

 private:
  using Unsigned = typename VectorOf<kLanesOf<Word>>::Unsigned;

  void advance() {
    constexpr auto kLow = static_cast<std::uint32_t>(kLuckMultiplier);
    constexpr auto kHigh = static_cast<std::uint32_t>(kLuckMultiplier >> 32);
    dice_ = high_ = high_ * kLow + low_ * kHigh + high_product(low_, Unsigned{} + kLow);
    low_ *= kLow;
  }

  Unsigned low_{};
  Unsigned high_{};
  Unsigned dice_{};
  Word led_{};
  std::array<bool, 2> shares_;  // before the playoff, and in it
};

}  // namespace pinochle::simd
