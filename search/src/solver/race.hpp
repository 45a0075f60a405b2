// The playoff of a deal that must end the match, where the most points need not win.
#pragma once

#include <optional>

#include "pinochle/state.hpp"

namespace pinochle {

// The cards with which the player to move wins the match by force, which may be none. Nothing at all if the
// deal need not end the match, where the most points are also the best.
//
// Under `counting=running` the first to reach the target wins. Under `at_end` the higher total wins, and of
// equal totals the one with the last trick.
std::optional<Faces> winning_cards(const State& state, const Rules& rules);

}  // namespace pinochle
