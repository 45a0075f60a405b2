// A game that stops whenever a player from outside has to act, so that many games can wait for them together.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "agents/work.hpp"
#include "pinochle/search/referee.hpp"

namespace pinochle {

class GameInPlay {
 public:
  struct Seat {
    std::optional<Agent> agent;  // none for an outsider
    bool hears_endings = false;  // an outsider who is also shown each deal when it is over
  };

  GameInPlay(Match match, std::array<Seat, 2> seats, bool whole_match)
      : match_(std::move(match)), seats_(std::move(seats)), whole_match_(whole_match) {}

  // Plays on until an outsider is wanted, and gives their seat. Nothing once the game has ended.
  std::optional<int> advance(const Poll& poll);
  // The same for games between two sides, of which the first has these seats. A side's agents differ in their
  // seeds alone, and search many roots at once where they can.
  static std::vector<std::optional<int>> advance_all(std::span<GameInPlay> games_in_play,
                                                     std::span<const int> first_seats, const Poll& poll);
  View view(int seat) const { return deal().view(seat); }
  // For the seat that was wanted. At a deal's end any action will do, and otherwise an illegal one forfeits.
  void answer(int seat, Action action);
  void resign(int seat, std::string reason);

  PlayedGame& game() { return game_; }
  const std::array<Work, 2>& work() const { return work_; }

 private:
  const Deal& deal() const { return match_.deals()[game_.deals.size()]; }
  bool has_ended() const;
  // Also stops at a search by a seat that is `patient`.
  std::optional<int> advance(const Poll& poll, std::array<bool, 2> patient);
  static void search_roots(std::span<GameInPlay* const> games_in_play, const Poll& poll);

  Match match_;
  std::array<Seat, 2> seats_;
  bool whole_match_;
  int told_ = 0;  // the seats below this know how the deal ended
  PlayedGame game_;
  std::array<Work, 2> work_;
};

}  // namespace pinochle
