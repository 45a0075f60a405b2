// `ismcts` with UCB1 and random rollouts, one leaf at a time, in a Forest.
#pragma once

#include "fast/lane_search.hpp"

namespace pinochle {

// Gives the very result of the general search, under any rules.
SearchResult search_alone(const PinochleGame& game, const Root& root, Ucb1 rule, const Budget& budget);

}  // namespace pinochle
