// The card points of a typed position that does not give them.
#pragma once

#include <array>

#include "pinochle/rules.hpp"
#include "pinochle/view.hpp"

namespace pinochle {

// The player's part of the finished tricks' points: the nearest to half that whole tricks can hold. As far as
// can be, each player gets the tricks that their melds and the lead show, and at most `most` points, which
// has the player's first.
int likely_card_points(const Position& position, const Rules& rules, std::array<int, 2> most);

}  // namespace pinochle
