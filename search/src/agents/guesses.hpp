// Deciding in a typed position that leaves out forgotten cards: once for each of several guesses at them.
#pragma once

#include "pinochle/search/agent.hpp"

namespace pinochle {

// The action that is chosen most often.
Action act_over_guesses(const Agent& agent, const View& view, const Poll& poll);
// The mean values, with errors from their spread.
Analysis analyse_over_guesses(const Agent& agent, const View& view, const Poll& poll);

}  // namespace pinochle
