// What each player is sure to score, suit by suit.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "solver/layouts.hpp"

namespace pinochle::solver {

// A player's plan: on lead, cash the side suits' winners, then lead trumps; discard only from a side suit
// that is longer than the opponent's. Against that plan each suit is a small game of its own, in which the
// opponent also picks who leads and when cards are discarded. So the four suits' values add up to a floor.
// The side suits yield more the more the trumps can promise:
enum Promise : std::uint8_t {
  kNothing,  // they may ruff
  kControl,  // I shall be on lead, before I have discarded, when they have no trumps
  kNoRuffs,  // they have no trumps, or I draw them without losing the lead
  kSweep,    // I take every trick
};
inline constexpr int kPromises = 4;

// A promise that cannot be kept. It outweighs any score, and four of them fit in 16 bits.
inline constexpr std::int16_t kBroken = -8000;

// One suit's share of the floors, or the sum of several.
struct alignas(16) Floors {
  struct Pair {
    std::int16_t leader = 0;
    std::int16_t other = 0;
  };
  // Only a leader can promise a sweep, so the other's place there holds the score at stake.
  std::array<Pair, kPromises> by_promise;

  int total() const { return by_promise[kSweep].other; }
};

class FloorTable {
 public:
  // Catches up with the layouts built since the last call.
  void extend(const Layouts& layouts);

  const Floors& side(LayoutId id) const { return side_[id]; }
  const Floors& trump(LayoutId id) const { return trump_[id]; }

 private:
  std::vector<Floors> side_;
  std::vector<Floors> trump_;
};

}  // namespace pinochle::solver
