// What one player knows of a deal at this moment. View adds how it came about.
#pragma once

#include "pinochle/melds.hpp"
#include "pinochle/table.hpp"
#include "pinochle/trick.hpp"

namespace pinochle {

constexpr Actions raises_in(const Hand& hand, const Rules& rules) {
  if (!rules.raise_pinochle || !could_raise_pinochle(hand)) return 0;
  const bool fresh = (hand.held.without(hand.melded()).any() & kPinochleFaces) != 0;
  return fresh || !rules.fresh_card ? bit_of(Action::kDoublePinochle) : 0;
}

// The legal actions of the player to act, who holds `hand`.
[[gnu::always_inline]] constexpr Actions legal_actions(const Hand& hand, const Table& table, Card upcard,
                                                       const Rules& rules) {
  switch (table.phase) {
    case Phase::kLead:
      return hand.held.first();
    case Phase::kReply:
      if (!table.in_playoff()) return hand.held.first();
      return playoff_replies(hand.held.first(), table.led, table.trumps(), rules.must_head);
    case Phase::kMeld:
      return declarations_in(hand, table.trump, upcard, rules.fresh_card) | raises_in(hand, rules);
    case Phase::kOver:
      break;
  }
  return 0;
}

struct Position {
  Hand own;
  Hand other;  // holds its face-up cards alone, until the playoff makes the rest deducible
  Cards gone;  // played to tricks, the card led included
  Table table;
  Card upcard;  // in the playoff: what it was when it was drawn
  std::uint8_t seat = 0;

  constexpr bool is_my_turn() const { return !table.is_over() && table.player == seat; }
  constexpr Actions legal(const Rules& rules) const {
    return is_my_turn() ? legal_actions(own, table, upcard, rules) : 0;
  }

  // The opponent's concealed cards and the face-down stock, together.
  constexpr Cards unseen() const {
    const Cards on_stock(table.in_playoff() ? 0 : upcard.bit(), 0);
    return Cards::deck() - (gone + own.held + other.held + on_stock);
  }
  constexpr int face_down_stock() const {
    return table.in_playoff() ? 0 : Stock::kUpcardSlot - 2 * table.trick;
  }

  // The same on every platform.
  std::uint64_t hash() const;

  bool operator==(const Position&) const = default;
};

}  // namespace pinochle
