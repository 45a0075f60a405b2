// All that one player may know of a deal, history included, and nothing else.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "pinochle/history.hpp"
#include "pinochle/random.hpp"
#include "pinochle/state.hpp"

namespace pinochle {

class Deal;

struct View {
  Rules rules;
  Position position;
  History history;
  Scores start_scores{};
  Cards dealt;                           // the player's first twelve cards
  Card turned;                           // the upcard before any exchange
  std::array<Card, kStockTricks> draws;  // the player's own: one for each stock trick completed

  // A position without its past, as someone typed it. The deal's margin counts from its scores.
  static View typed(const Position& position, const Rules& rules);
  bool is_typed() const { return dealt.empty(); }

  Actions legal() const { return position.legal(rules); }
  int draw_count() const {
    if (is_typed()) return 0;
    return position.table.in_playoff() ? kStockTricks : position.table.trick;
  }

  // A whole deal, played from its first card, that gives this player this view.
  // Throws std::invalid_argument if it `is_typed()`.
  Deal sample(std::uint64_t seed) const;
  // A deck that leads to this view and to one of the Sampler's worlds. Under `fresh_card` a meld can rule a
  // world out, and then there is none. The view must not be typed.
  std::optional<Deck> deck_behind(const State& world, Rng& rng) const;

  bool operator==(const View&) const = default;
};

}  // namespace pinochle
