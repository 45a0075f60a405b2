#include "pinochle/search/referee.hpp"

#include <chrono>

namespace pinochle {

std::vector<TimedDeal> play_game(Match match, const std::array<Agent, 2>& agents, bool whole_match,
                                 const Poll& poll) {
  using Clock = std::chrono::steady_clock;
  std::vector<TimedDeal> played;
  for (std::size_t index = 0; index < match.deals().size() && (whole_match || index == 0); ++index) {
    if (poll) poll();
    std::array<double, 2> seconds{};
    std::array<int, 2> actions{};
    for (Clock::time_point start = Clock::now(); !match.deals()[index].is_over();) {
      const Deal& deal = match.deal();
      const int seat = deal.player();
      match.apply(agents[seat].cheats() ? agents[seat].cheat(deal, poll)
                                        : agents[seat].act(deal.view(seat), poll));
      const Clock::time_point end = Clock::now();
      seconds[seat] += std::chrono::duration<double>(end - start).count();
      ++actions[seat];
      start = end;
    }
    played.push_back({match.deals()[index], seconds, actions});
  }
  return played;
}

}  // namespace pinochle
