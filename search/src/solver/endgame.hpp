// Puts the playoff solver to work on a deal in progress.
#pragma once

#include "pinochle/search/solver.hpp"
#include "pinochle/state.hpp"

namespace pinochle {

// This thread's solver, set to these rules.
Solver& thread_solver(const Rules& rules);

constexpr bool starts_playoff(const Table& table) {
  return table.trick == kStockTricks && table.phase == Phase::kLead;
}

// The state must be in the playoff, and not over.
Playoff playoff_of(const State& state);
int points_left(const Playoff& playoff, const Rules& rules);

// The leader's points less the other's. A close `guess` of that saves time.
int playoff_margin(Solver& solver, const Playoff& playoff, const Rules& rules, float guess);

// The table at the end of the deal, after best play for points. Where both players pass the target, the
// higher total is taken to win. `guess` is of player 0's margin in the tricks that are left.
Table solved_table(Solver& solver, const State& state, const Rules& rules, float guess = 0);

}  // namespace pinochle
