#include "solver/endgame.hpp"

#include "pinochle/search/game.hpp"

namespace pinochle {

Solver& thread_solver(const Rules& rules) {
  thread_local Solver solver(rules);
  solver.set_rules(rules);
  return solver;
}

Playoff playoff_of(const State& state) {
  const int leader = state.table.leader();
  return {state.hands[leader].held, state.hands[leader ^ 1].held, state.table.trump,
          state.table.phase == Phase::kReply ? std::optional(state.table.led) : std::nullopt};
}

int points_left(const Playoff& playoff, const Rules& rules) {
  return rules.points(playoff.leader) + rules.points(playoff.other) +
         (playoff.led ? rules.points(*playoff.led) : 0) + kLastTrickPoints;
}

int playoff_margin(Solver& solver, const Playoff& playoff, const Rules& rules, float guess) {
  const int left = points_left(playoff, rules);
  const float share = std::clamp((static_cast<float>(left) + guess) / 2, 0.0F, static_cast<float>(left));
  return 2 * solver.points(playoff, static_cast<int>(share)) - left;
}

Table solved_table(Solver& solver, const State& state, const Rules& rules, float guess) {
  Table table = state.table;
  if (table.is_over()) return table;
  const Playoff playoff = playoff_of(state);
  const int leader = table.leader();
  const int left = points_left(playoff, rules);
  const int taken = (left + playoff_margin(solver, playoff, rules, reward_for(leader, guess))) / 2;
  // Counts all the cards as `at_end` does, in place of any running count.
  Rules at_end = rules;
  at_end.counting = Counting::kAtEnd;
  if (rules.counting == Counting::kRunning) {
    for (const int seat : {0, 1}) table.scores[seat] -= table.card_points[seat];
  }
  table.take_trick(leader, taken, at_end);
  table.take_trick(leader ^ 1, left - taken, at_end);
  table.trick = kTricks;
  table.count_cards(at_end);
  if (table.winner != Table::kNobody && table.scores[0] == table.scores[1]) {
    table.winner = static_cast<std::uint8_t>(solver.outcome(playoff).last_trick ? leader : leader ^ 1);
  }
  return table;
}

}  // namespace pinochle
