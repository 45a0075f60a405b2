// Cards, and sets of them as bits.
#pragma once

#include <cstdint>

#include "pinochle/bits.hpp"

namespace pinochle {

enum class Suit : std::uint8_t { kClubs, kDiamonds, kHearts, kSpades };
enum class Rank : std::uint8_t { kNine, kJack, kQueen, kKing, kTen, kAce };

inline constexpr int kSuits = 4;
inline constexpr int kRanks = 6;
inline constexpr int kFaces = kSuits * kRanks;
inline constexpr int kDeckSize = 2 * kFaces;
inline constexpr int kHandSize = 12;

// A set of faces, with bit 6 x suit + rank for each:
//
//   23     18 17     12 11      6 5       0
//   A T K Q J 9  ...       ...    A T K Q J 9
//     spades     hearts  diamonds    clubs
using Faces = std::uint32_t;

inline constexpr Faces kAllFaces = 0xFFFFFF;

constexpr Faces faces_of(Suit suit) { return Faces{0x3F} << (kRanks * static_cast<int>(suit)); }
constexpr Faces faces_of(Rank rank) { return Faces{0x041041} << static_cast<int>(rank); }

// A face, such as the queen of spades. Its two copies are the same Card.
class Card {
 public:
  constexpr Card() = default;
  constexpr explicit Card(int id) : id_(static_cast<std::uint8_t>(id)) {}
  constexpr Card(Rank rank, Suit suit) : Card(kRanks * static_cast<int>(suit) + static_cast<int>(rank)) {}

  constexpr int id() const { return id_; }
  constexpr Suit suit() const { return static_cast<Suit>(id_ / kRanks); }
  constexpr Rank rank() const { return static_cast<Rank>(id_ % kRanks); }
  constexpr Faces bit() const { return Faces{1} << id_; }
  constexpr auto operator<=>(const Card&) const = default;

 private:
  std::uint8_t id_ = 0;
};

// One bit for each physical card: first copies in bits 0-23, second copies in bits 32-55.
// Used as a pile of cards (`add`, `remove`, `+`, `-`), a lone copy is always the first.
class Cards {
 public:
  constexpr Cards() = default;
  constexpr Cards(Faces first, Faces second) : bits_(first | std::uint64_t{second} << 32) {}
  static constexpr Cards both_of(Faces faces) { return {faces, faces}; }
  static constexpr Cards of_bits(std::uint64_t bits) { return Cards(bits); }
  static constexpr Cards deck() { return both_of(kAllFaces); }

  constexpr std::uint64_t bits() const { return bits_; }
  constexpr Faces first() const { return static_cast<Faces>(bits_); }
  constexpr Faces second() const { return static_cast<Faces>(bits_ >> 32); }
  constexpr Faces any() const { return first() | second(); }
  constexpr Faces both() const { return first() & second(); }
  constexpr int size() const { return count_bits(bits_); }
  constexpr int count(Card card) const { return (*this & both_of(card.bit())).size(); }
  constexpr bool empty() const { return bits_ == 0; }

  constexpr void add(Card card) { bits_ |= (bits_ << 32 | kAllFaces) & copies_of(card); }
  // Drops the first copy. The second takes its place.
  constexpr void remove(Card card) { bits_ = (bits_ & ~copies_of(card)) | (bits_ >> 32 & copies_of(card)); }

  // The same cards as a pile.
  constexpr Cards stacked() const { return {any(), both()}; }
  constexpr Cards operator+(Cards pile) const {
    return {first() | pile.first(), second() | pile.second() | (first() & pile.first())};
  }
  constexpr Cards operator-(Cards pile) const { return without(pile).stacked(); }

  constexpr Cards without(Cards other) const { return Cards(bits_ & ~other.bits_); }
  constexpr Cards operator&(Cards other) const { return Cards(bits_ & other.bits_); }
  constexpr Cards operator|(Cards other) const { return Cards(bits_ | other.bits_); }
  constexpr Cards& operator|=(Cards other) { return *this = *this | other; }
  constexpr bool operator==(const Cards&) const = default;

  // Calls `visit(Card)` for each copy, in ascending order.
  template <class Visit>
  constexpr void for_each(Visit visit) const {
    for (const int id : BitsOf(any())) {
      visit(Card(id));
      if ((both() >> id & 1) != 0) visit(Card(id));
    }
  }

 private:
  constexpr explicit Cards(std::uint64_t bits) : bits_(bits) {}
  static constexpr std::uint64_t copies_of(Card card) { return std::uint64_t{0x100000001} << card.id(); }

  std::uint64_t bits_ = 0;
};

static_assert(sizeof(Card) == 1 && sizeof(Cards) == 8);

}  // namespace pinochle
