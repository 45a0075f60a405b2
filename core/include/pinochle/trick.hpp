// Who wins a trick, and what may be played to one in the playoff.
#pragma once

#include <array>

#include "pinochle/cards.hpp"
#include "pinochle/rules.hpp"

namespace pinochle {

// The faces in the suit of each card.
inline constexpr auto kSuitMates = [] {
  std::array<Faces, kFaces> mates{};
  for (int id = 0; id < kFaces; ++id) mates[id] = faces_of(Card(id).suit());
  return mates;
}();

// The replies that take a trick. Of two identical cards the first wins.
constexpr Faces beaters(Card led, Faces trumps) {
  const Faces suit = kSuitMates[led.id()];
  return (suit & (~Faces{1} << led.id())) | (trumps & ~suit);
}

// Follow suit, heading the trick where the rules ask it; else trump; else anything.
constexpr Faces playoff_replies(Faces hand, Card led, Faces trumps, MustHead must_head) {
  const Faces suit = kSuitMates[led.id()];
  const Faces bound = must_head == MustHead::kAlways ? suit : suit & trumps;
  return or_else(or_else(hand & bound & (~Faces{1} << led.id()), hand & suit), or_else(hand & trumps, hand));
}

}  // namespace pinochle
