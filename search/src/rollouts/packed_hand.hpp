// Hand and melds.hpp again, with the cards that are free for each class of meld in one word, so that a play
// or a draw is a few instructions. It takes a dix to be face up just if it
// was declared. A test plays both in lockstep.
#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "pinochle/melds.hpp"

namespace pinochle {
namespace detail {

// Without a branch, which no hint keeps g++ from making.
template <class Word>
void swap_if(std::uint32_t condition, Word& a, Word& b) {
#ifdef __x86_64__
  const Word old = a;
  asm("test %3, %3; cmovnz %1, %0; cmovnz %2, %1" : "+&r"(a), "+&r"(b) : "r"(old), "r"(condition) : "cc");
#else
  if (condition != 0) std::swap(a, b);
#endif
}

inline void swap_if(std::uint32_t condition, Cards& a, Cards& b) {
  std::uint64_t first = a.bits();
  std::uint64_t second = b.bits();
  swap_if(condition, first, second);
  a = Cards::of_bits(first);
  b = Cards::of_bits(second);
}

// A slot is a card in a class. There are just 32, and second copies take the upper half of a word:
//
//   31        26  25  24  23        18  ...  5         0
//   A T K Q J 9   QS  JD  A k K Q J q        A k K Q J q      k and q for marriages,
//   trumps        pinochle   spades             clubs         capitals for arounds
using Slots = std::uint64_t;

inline constexpr int kDixSlot = 26;

constexpr Slots twice(std::uint32_t slots) { return Cards::both_of(slots).bits(); }

inline constexpr Slots kAroundSlots = twice(kAllFaces & ~faces_of(Rank::kNine) & ~faces_of(Rank::kTen));
inline constexpr Slots kQueens = twice(faces_of(Rank::kQueen));
inline constexpr Slots kKings = twice(faces_of(Rank::kKing));

// From a plane for each MeldClass.
constexpr Slots slots_of(const std::array<Cards, 4>& planes, Suit trump) {
  const auto [couples, arounds, pinochle, run] = planes;
  return (couples.bits() & kQueens) >> 2 | (couples.bits() & kKings) << 1 | (arounds.bits() & kAroundSlots) |
         (pinochle.bits() & twice(1 << 7)) << 17 | (pinochle.bits() & twice(1 << 20)) << 5 |
         (run.bits() >> kRanks * static_cast<int>(trump) & twice(63)) << kDixSlot;
}

constexpr std::array<Cards, 4> planes_of(Slots slots, Suit trump) {
  return {Cards::of_bits((slots << 2 & kQueens) | (slots >> 1 & kKings)),
          Cards::of_bits(slots & kAroundSlots),
          Cards::of_bits((slots >> 17 & twice(1 << 7)) | (slots >> 5 & twice(1 << 20))),
          Cards::of_bits((slots >> kDixSlot & twice(63)) << kRanks * static_cast<int>(trump))};
}

// By trump and action id: both copies' slots of a card, or those that a declaration uses up.
inline constexpr auto kSlots = [] {
  std::array<std::array<Slots, kActions>, kSuits> slots{};
  for (int trump = 0; trump < kSuits; ++trump) {
    for (int id = 0; id < kActions; ++id) {
      std::array<Cards, 4> planes;
      if (id < kFaces) {
        planes.fill(Cards::both_of(Card(id).bit()));
      } else {
        const MeldShape& shape = kMeldShapes[trump][id - kFaces];
        planes[static_cast<int>(shape.kind)] = Cards::both_of(shape.faces);
      }
      slots[trump][id] = slots_of(planes, static_cast<Suit>(trump));
    }
  }
  return slots;
}();

// The melds, counted from the dix, of the top eight slots, and of the ranks that all four suits have.
inline constexpr auto kMeldsOfTop = [] {
  std::array<std::uint32_t, 256> melds{};
  for (int top = 0; top < 256; ++top)
    melds[top] = (top >> 2 & 1) | (top >> 3 == 31 ? 2 : 0) | ((top & 3) == 3 ? 1 << 10 : 0);
  return melds;
}();
inline constexpr auto kMeldsOfRanks = [] {
  std::array<std::uint32_t, 64> melds{};
  for (int ranks = 0; ranks < 64; ++ranks) melds[ranks] = arounds_of_ranks(ranks) << 6;
  return melds;
}();

}  // namespace detail

struct PackedHand {
  Cards held;
  detail::Slots free;
  Cards shown;   // face up, but for the melds declared since it was packed
  Cards melded;  // kept up only under `fresh_card`

  constexpr PackedHand(const Hand& hand, Suit trump)
      : held(hand.held),
        free(detail::slots_of({held.without(hand.served[0]), held.without(hand.served[1]),
                               held.without(hand.served[2]), held.without(hand.served[3])},
                              trump)),
        shown(hand.face_up),
        melded(hand.melded()) {}

  constexpr Hand unpacked(Suit trump) const {
    Hand hand{held, shown,
              detail::planes_of(detail::slots_of({held, held, held, held}, trump) & ~free, trump)};
    hand.face_up |= hand.melded();
    return hand;
  }

  // Returns 1 if the card is a concealed dix.
  constexpr int give_up(Card card, Suit trump) {
    const detail::Slots slots = detail::kSlots[static_cast<int>(trump)][card.id()];
    const detail::Slots given = free & slots;
    free = (free ^ given) | given >> 32;
    held.remove(card);
    shown.remove(card);
    melded.remove(card);
    return static_cast<int>(given >> detail::kDixSlot & 1);
  }

  constexpr void draw(Card card, Suit trump) {
    const int copy = static_cast<int>(held.first() >> card.id() & 1);
    free |= std::uint64_t{static_cast<std::uint32_t>(detail::kSlots[static_cast<int>(trump)][card.id()])}
            << 32 * copy;
    held |= Cards::of_bits(std::uint64_t{1} << (card.id() + 32 * copy));
  }

  constexpr Actions melds(Suit trump, bool fresh_card) const {
    const auto first = static_cast<std::uint32_t>(free);
    const auto second = static_cast<std::uint32_t>(free >> 32);
    const std::uint32_t any = first | second;
    const std::uint32_t both = first & second;
    // The product moves the bits of clubs, diamonds, hearts and spades side by side.
    Actions melds = ((any & any >> 4 & 0x041041) * 0x8421 >> 13 & 0x3C) | sets_in(any);
    if ((both & ((both >> 12 & 0x2E) | (both >> 1 & 1 << 24))) != 0) [[unlikely]]
      melds |= (sets_in(both) & 0x7C0) << 5;
    melds <<= id_of(Action::kDix);
    return fresh_card ? melds & detail::melds_touching(held.without(melded).any(), trump) : melds;
  }

  constexpr void exchange(Card upcard, Suit trump) {
    const Card dix = dix_of(trump);
    const detail::Slots slots = detail::twice(1 << detail::kDixSlot);
    // The concealed dix is the last copy.
    free &= ~(held.count(dix) == 2 ? slots << 32 : slots);
    held.remove(dix);
    shown = unpacked(trump).face_up;
    shown.add(upcard);
    draw(upcard, trump);
  }

  // A pass or a meld.
  constexpr void declare(Action declaration, Suit trump, bool fresh_card) {
    const detail::Slots slots = detail::kSlots[static_cast<int>(trump)][id_of(declaration)];
    // A single meld leaves a second copy free if the first was.
    const detail::Slots used = free & slots & ~(declaration < Action::kDoubleAces ? free << 32 : 0);
    if (fresh_card) {
      const auto [couples, arounds, pinochle, run] = detail::planes_of(used, trump);
      const Cards copies = couples | arounds | pinochle | run;
      // One comparison for "there are some, and all have been melded", as the first half is hard to predict.
      if ((copies.without(melded).bits() | static_cast<std::uint64_t>(used == 0)) == 0) [[unlikely]] {
        Hand hand = unpacked(trump);
        lay_down(hand, declaration, trump, true);
        *this = PackedHand(hand, trump);
        return;
      }
      melded |= copies;
    }
    free ^= used;
    if (declaration == Action::kRun) [[unlikely]]
      free &= ~detail::slots_of({detail::planes_of(used, trump).back(), {}, {}, {}}, trump);
  }

  void swap_if(std::uint32_t condition, PackedHand& other) {
    detail::swap_if(condition, held, other.held);
    detail::swap_if(condition, free, other.free);
    detail::swap_if(condition, shown, other.shown);
    detail::swap_if(condition, melded, other.melded);
  }

 private:
  static constexpr std::uint32_t sets_in(std::uint32_t slots) {
    const std::uint32_t halves = slots & slots >> 12;
    return detail::kMeldsOfRanks[halves & halves >> 6 & 63] | detail::kMeldsOfTop[slots >> 24];
  }
};

}  // namespace pinochle
