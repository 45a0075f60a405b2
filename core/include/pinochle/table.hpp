// What both players can see of a deal besides cards: the turn and the scores.
#pragma once

#include <array>
#include <cstdint>

#include "pinochle/rules.hpp"
#include "pinochle/stock.hpp"

namespace pinochle {

enum class Phase : std::uint8_t { kLead, kReply, kMeld, kOver };

using Scores = std::array<int, 2>;

struct Table {
  static constexpr std::uint8_t kNobody = 2;

  std::array<std::uint16_t, 2> scores{};       // what counts toward the target so far
  std::array<std::uint16_t, 2> card_points{};  // won in this deal's tricks; at its end, as counted
  Suit trump = Suit::kClubs;
  Phase phase = Phase::kLead;
  Card led;                       // only in Phase::kReply
  std::uint8_t trick = 0;         // tricks completed, draws included
  std::uint8_t player = 0;        // who acts next
  std::uint8_t dealer = 1;        //
  std::uint8_t winner = kNobody;  // of the match

  constexpr bool is_over() const { return phase == Phase::kOver; }
  constexpr bool in_playoff() const { return trick >= kStockTricks; }
  constexpr Faces trumps() const { return faces_of(trump); }
  // Who leads the trick in play, or has just won it.
  constexpr int leader() const { return player ^ (phase == Phase::kReply ? 1 : 0); }

  // Counts points at once. Returns whether they win the match, which ends the deal on the spot.
  constexpr bool score(int seat, int points, const Rules& rules) {
    scores[seat] = static_cast<std::uint16_t>(scores[seat] + points);
    if (scores[seat] < rules.target) return false;
    phase = Phase::kOver;
    winner = static_cast<std::uint8_t>(seat);
    return true;
  }

  // Gives a trick's points to its winner, who acts next. Returns whether they win the match.
  constexpr bool take_trick(int seat, int points, const Rules& rules) {
    player = static_cast<std::uint8_t>(seat);
    card_points[seat] = static_cast<std::uint16_t>(card_points[seat] + points);
    return rules.counting == Counting::kRunning && score(seat, points, rules);
  }

  // Ends the deal after the last trick, which `player` took.
  constexpr void count_cards(const Rules& rules) {
    phase = Phase::kOver;
    for (const int seat : {0, 1}) {
      const int tallied = rules.counting == Counting::kRunning ? card_points[seat] : 0;
      card_points[seat] = static_cast<std::uint16_t>(rules.counted(int{card_points[seat]}));
      scores[seat] = static_cast<std::uint16_t>(scores[seat] + card_points[seat] - tallied);
    }
    if (scores[0] < rules.target && scores[1] < rules.target) return;
    winner = scores[0] == scores[1] ? player : static_cast<std::uint8_t>(scores[1] > scores[0]);
  }

  bool operator==(const Table&) const = default;
};

}  // namespace pinochle
