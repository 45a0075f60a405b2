// One decision of a built-in player, and what any way of making it has in common.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "belief/particle_source.hpp"
#include "pinochle/deal.hpp"
#include "pinochle/search/pinochle_game.hpp"
#include "pinochle/search/player.hpp"
#include "pinochle/search/result.hpp"

namespace pinochle {

// Throws std::invalid_argument unless it is this player's turn.
void check_turn(const View& view);
// Throws std::invalid_argument, naming the first world that does not give this view.
void check_fit(std::span<const Deal> worlds, const View& view);

struct Decision {
  Decision(const Turn& given, Objective objective, Actions choices, bool all_values);

  // The calling thread's, or null for a player without networks.
  std::shared_ptr<Evaluator> evaluator() const;
  Evidence evidence(Evaluator* evaluator, const Poll& poll) const;
  TracedState traced(const State& world) const { return {world, position.gone, trail}; }

  const Turn& turn;
  const View& view;
  std::uint64_t seed;
  Actions allowed;    // the legal actions that the player's habits leave
  bool wants_values;  // of all actions, not only the best
  PinochleGame game;
  Position position;  // with the scores that `game` counts
  Trail trail;
  Opponent* opponent = nullptr;  // if known; only one thread may then search
};

inline Action best_of(const SearchResult& result) { return action_with_id(result.best()); }

// One of these actions that wins the match at once.
std::optional<Action> win_on_the_spot(const Position& position, const Rules& rules, Actions actions);
Analysis analysis_of(const SearchResult& result, const Decision& decision);

// In the playoff.
Action best_playoff_card(const Decision& decision);
SearchResult solve_playoff(const Decision& decision);

}  // namespace pinochle
