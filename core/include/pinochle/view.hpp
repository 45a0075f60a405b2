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

// The cards of finished tricks that a typed position left out.
struct Forgotten {
  Cards guess;        // stands for them in the position
  Cards among;        // the cards that they may be
  int won_given = 0;  // how many of the two players' card points were typed

  bool operator==(const Forgotten&) const = default;
};

struct View {
  Rules rules;
  Position position;
  History history;
  Scores start_scores{};
  Cards dealt;                           // the player's first twelve cards
  Card turned;                           // the upcard before any exchange
  std::array<Card, kStockTricks> draws;  // the player's own: one for each stock trick completed
  Forgotten forgotten = {};

  // A position without its past, as someone typed it. The deal's margin counts from its scores.
  static View typed(const Position& position, const Rules& rules);
  bool is_typed() const { return dealt.empty(); }
  bool forgets() const { return !forgotten.guess.empty(); }
  // With a random guess at the forgotten cards, taken for the truth.
  View guessed(std::uint64_t seed) const;

  Actions legal() const;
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
