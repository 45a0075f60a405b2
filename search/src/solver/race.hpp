// The playoff of a deal that must end the match, where the most points need not win.
#pragma once

#include <compare>

#include "pinochle/cards.hpp"
#include "pinochle/rules.hpp"
#include "pinochle/search/playoff.hpp"

namespace pinochle {

// The cards with which the player to move wins the match by force, or none.
//
// The needs are what each player lacks of the target once the cards already won are counted, and together
// they must not exceed the points left. Under `counting=running` both are positive, and the first to get
// there wins. Under `at_end` the higher total wins, and of equal totals the one with the last trick.
Faces winning_cards(const Playoff& playoff, const Rules& rules, int leader_needs, int other_needs);

}  // namespace pinochle
