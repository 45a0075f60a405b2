// Plays a game between two agents, built in or not.
#pragma once

#include <array>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "pinochle/match.hpp"
#include "pinochle/search/agent.hpp"

namespace pinochle {

// A player throws this to give up the game. Any other exception passes through the referee.
struct Resignation : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Forfeit {
  int seat = 0;
  std::string reason;  // reads on from the agent's name
  Deal deal;           // as it stood
};

struct PlayedGame {
  std::vector<Deal> deals;         // those that were finished
  std::optional<Forfeit> forfeit;  // after a resignation or an illegal action
  std::array<double, 2> seconds{};
  std::array<int, 2> actions{};
};

// Plays the match to its end, or its first deal alone. Agent i is player i.
PlayedGame play_game(Match match, const std::array<Agent, 2>& agents, bool whole_match,
                     const Poll& poll = nullptr);

}  // namespace pinochle
