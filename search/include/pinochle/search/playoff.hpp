// A position in the playoff, where both hands are known.
#pragma once

#include <optional>

#include "pinochle/cards.hpp"

namespace pinochle {

struct Playoff {
  Cards leader;  // without the card led, if one lies on the table
  Cards other;
  Suit trump = Suit::kClubs;
  std::optional<Card> led;  // if set, `other` is to play; else `leader`
};

}  // namespace pinochle
