// One player's cards, and what each copy has been used for.
#pragma once

#include <array>
#include <cstdint>

#include "pinochle/cards.hpp"

namespace pinochle {

// A physical card serves once in each class. The dix shares the run's plane, as no card is in both.
enum class MeldClass : std::uint8_t { kMarriage, kAround, kPinochle, kRunOrDix };

// Planes of one bit a copy. Of two copies, the first is the one that the opponent saw first.
struct Hand {
  Cards held;
  Cards face_up;  // melded, or taken in the exchange
  std::array<Cards, 4> served;

  constexpr Cards& served_in(MeldClass kind) { return served[static_cast<int>(kind)]; }
  constexpr Cards served_in(MeldClass kind) const { return served[static_cast<int>(kind)]; }
  constexpr Cards free_in(MeldClass kind) const { return held.without(served_in(kind)); }
  constexpr Cards melded() const { return served[0] | served[1] | served[2] | served[3]; }
  constexpr Cards concealed() const { return held - face_up; }

  // A play gives up the first copy.
  constexpr void give_up(Card card) {
    held.remove(card);
    face_up.remove(card);
    for (Cards& plane : served) plane.remove(card);
  }

  // A concealed copy comes last and has served nowhere, so no other plane has to move.
  constexpr void exchange(Card dix, Card upcard) {
    held.remove(dix);
    held.add(upcard);
    face_up.add(upcard);
  }

  // What the opponent sees of this hand.
  constexpr Hand as_seen() const { return {face_up, face_up, served}; }

  bool operator==(const Hand&) const = default;
};

static_assert(sizeof(Hand) == 48);

}  // namespace pinochle
