// Pinochle as the searches see it.
#pragma once

#include <cmath>

#include "pinochle/search/game.hpp"
#include "pinochle/search/objective.hpp"
#include "pinochle/state.hpp"

namespace pinochle {

class PinochleGame {
 public:
  using State = pinochle::State;

  explicit PinochleGame(const Rules& rules, Objective objective = Objective::kPoints)
      : rules_(objective == Objective::kPoints ? without_target(rules) : rules), objective_(objective) {}

  const Rules& rules() const { return rules_; }
  Objective objective() const { return objective_; }

  // Playing for points, only those of this deal count. Call it on a table before searching from it.
  void rebase(Table& table, Scores start_scores) const {
    if (objective_ == Objective::kMatch) return;
    for (const int seat : {0, 1})
      table.scores[seat] = static_cast<std::uint16_t>(table.scores[seat] - start_scores[seat]);
  }

  int player(const State& state) const { return state.player(); }
  [[gnu::always_inline]] Actions legal(const State& state) const { return state.legal(rules_); }
  void apply(State& state, int action) const { state.apply(action_with_id(action), rules_); }
  float reward(const State& state) const { return reward(state.table); }

  // The card that a player draws after this action.
  int secret(const State& state, int action, int player) const {
    if (state.table.phase != Phase::kMeld || !rules_.leads_to_draw(action_with_id(action))) return -1;
    return state.stock.at(2 * state.table.trick + (player == state.player() ? 0 : 1)).id();
  }

  float reward(const Table& table) const {
    if (table.winner != Table::kNobody) return reward_for(table.winner, kRewardOfWin);
    return reward(static_cast<float>(table.scores[0]), static_cast<float>(table.scores[1]), table.dealer);
  }

  // For a deal that ends with these scores. Estimated ones have a `doubt` about their difference, in points.
  float reward(float first, float second, int dealer, float doubt = 0) const {
    if (objective_ == Objective::kPoints) return (first - second) / kPointsPerReward;
    const auto target = static_cast<float>(rules_.target);
    if (std::max(first, second) >= target) {
      const float lead = first - second;
      return lead == 0 ? 0 : kRewardOfWin * lead / std::sqrt(lead * lead + doubt * doubt);
    }
    // This deal's dealer leads the next.
    const float chance = dealer == 0 ? match_chance(target - first, target - second)
                                     : 1 - match_chance(target - second, target - first);
    return (2 * chance - 1) * kRewardOfWin;
  }

  // For a deal in progress, from player 0's margin in the rest of it.
  float estimate(const Table& table, float margin_to_come) const {
    const int cards_left =
        rules_.points(Cards::deck()) + kLastTrickPoints - table.card_points[0] - table.card_points[1];
    const auto tricks_left = static_cast<float>(std::max(kStockTricks - table.trick, 0));
    const float to_come = static_cast<float>(cards_left) + kMeldPointsPerTrick * tricks_left;
    return reward(static_cast<float>(points_so_far(table, 0, rules_)) + (to_come + margin_to_come) / 2,
                  static_cast<float>(points_so_far(table, 1, rules_)) + (to_come - margin_to_come) / 2,
                  table.dealer, kDoubtPerRootTrick * std::sqrt(tricks_left + 0.1F));
  }

  // A reward as users see it: a margin in points, or a chance to win the match.
  double shown(double reward) const {
    return objective_ == Objective::kPoints ? reward * scale() : 0.5 + reward * scale();
  }
  double scale() const { return objective_ == Objective::kPoints ? kPointsPerReward : 0.5 / kRewardOfWin; }

 private:
  // These spread the rewards of both objectives about alike, so that one exploration constant serves both.
  static constexpr float kPointsPerReward = 100;
  static constexpr float kRewardOfWin = 2;
  // What both players together score from melds and dixes, under the standard rules.
  static constexpr float kMeldPointsPerTrick = 17;
  static constexpr float kDoubtPerRootTrick = 35;

  Rules rules_;
  Objective objective_;
};

static_assert(Game<PinochleGame>);

}  // namespace pinochle
