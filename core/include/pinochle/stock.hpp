// The cards still to be drawn, five bits each.
#pragma once

#include <array>
#include <cstdint>

#include "pinochle/cards.hpp"

namespace pinochle {

inline constexpr int kStockTricks = 12;
inline constexpr int kTricks = 24;

// Slot 2t goes to the winner of trick t (counted from 0) and slot 2t + 1 to the loser.
// So the upcard is the last slot.
class Stock {
 public:
  static constexpr int kSlots = 2 * kStockTricks;
  static constexpr int kUpcardSlot = kSlots - 1;

  constexpr Stock() = default;
  constexpr Stock(std::uint64_t winners, std::uint64_t losers) : words_{winners, losers} {}

  constexpr Card at(int slot) const { return drawn_by(slot & 1, slot >> 1); }
  // By the trick's winner (0) or its loser (1).
  constexpr Card drawn_by(int side, int trick) const {
    return Card(static_cast<int>(words_[side] >> (5 * trick) & 31));
  }
  constexpr Card upcard() const { return at(kUpcardSlot); }
  constexpr void set(int slot, Card card) {
    std::uint64_t& word = words_[slot & 1];
    word = (word & ~(std::uint64_t{31} << shift(slot))) | static_cast<std::uint64_t>(card.id())
                                                              << shift(slot);
  }
  // What is left to draw at the start of `trick`, the upcard included.
  constexpr Cards left_at(int trick) const {
    Cards cards;
    for (int slot = 2 * trick; slot < kSlots; ++slot) cards.add(at(slot));
    return cards;
  }

  // The slots of one side, winners (0) or losers (1), from the first trick up.
  constexpr std::uint64_t word(int side) const { return words_[side]; }

  bool operator==(const Stock&) const = default;

 private:
  static constexpr int shift(int slot) { return 5 * (slot >> 1); }

  std::array<std::uint64_t, 2> words_{};
};

}  // namespace pinochle
