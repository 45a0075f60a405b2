// Plays a game between two built-in agents.
#pragma once

#include <array>
#include <vector>

#include "pinochle/match.hpp"
#include "pinochle/search/agent.hpp"

namespace pinochle {

struct TimedDeal {
  Deal deal;
  std::array<double, 2> seconds{};
  std::array<int, 2> actions{};
};

// Plays the match to its end, or its first deal alone. Agent i is player i.
std::vector<TimedDeal> play_game(Match match, const std::array<Agent, 2>& agents, bool whole_match,
                                 const Poll& poll = nullptr);

}  // namespace pinochle
