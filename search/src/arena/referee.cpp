#include "pinochle/search/referee.hpp"

#include <chrono>

#include "pinochle/notation.hpp"

namespace pinochle {
namespace {

Action legal_choice(const Agent& agent, const Deal& deal, const Poll& poll) {
  const Action action = agent.cheats() ? agent.cheat(deal, poll) : agent.act(deal.view(deal.player()), poll);
  if (id_of(action) < kActions && (deal.legal() & bit_of(action)) != 0) return action;
  const std::string text = id_of(action) < kActions ? to_text(action) : std::to_string(id_of(action));
  throw Resignation("played the illegal action " + text + " (legal: " + actions_to_text(deal.legal()) + ")");
}

}  // namespace

PlayedGame play_game(Match match, const std::array<Agent, 2>& agents, bool whole_match, const Poll& poll) {
  using Clock = std::chrono::steady_clock;
  PlayedGame game;
  for (std::size_t index = 0; index < match.deals().size() && (whole_match || index == 0); ++index) {
    if (poll) poll();
    for (Clock::time_point start = Clock::now(); !match.deals()[index].is_over();) {
      const int seat = match.deal().player();
      try {
        match.apply(legal_choice(agents[seat], match.deal(), poll));
      } catch (const Resignation& resignation) {
        game.forfeit = {seat, resignation.what(), match.deal()};
        return game;
      }
      const Clock::time_point end = Clock::now();
      game.seconds[seat] += std::chrono::duration<double>(end - start).count();
      ++game.actions[seat];
      start = end;
    }
    game.deals.push_back(match.deals()[index]);
  }
  return game;
}

}  // namespace pinochle
