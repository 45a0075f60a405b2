// What a search plays for: the deal's margin of points, or the match.
#pragma once

#include <cstdint>

#include "pinochle/view.hpp"

namespace pinochle {

enum class Objective : std::uint8_t { kPoints, kMatch };

// Playing for points, a deal is always played to its end.
constexpr Rules without_target(Rules rules) {
  rules.target = kNoTarget;
  return rules;
}

// What a player has, cards won included, whether or not they have been counted yet.
constexpr int points_so_far(const Table& table, int seat, const Rules& rules) {
  const bool counted = rules.counting == Counting::kRunning || table.trick == kTricks;
  return table.scores[seat] + (counted ? 0 : table.card_points[seat]);
}

constexpr int margin_so_far(const Table& table, const Rules& rules) {
  return points_so_far(table, 0, rules) - points_so_far(table, 1, rules);
}

// The player's points less the opponent's in this deal so far, cards won included. A *margin to come* is
// always this at the end of the deal, played out whatever the target, less this now.
int margin_of(const View& view);

// The chance that the next deal's non-dealer wins the match, from the points that each player still needs.
float match_chance(float non_dealer_needs, float dealer_needs);

}  // namespace pinochle
