// The whole truth about a deal in progress, and the rules that move it on.
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "pinochle/position.hpp"

namespace pinochle {

// The non-dealer's 12 cards, the dealer's 12, the upcard, then the stock from the top.
using Deck = std::array<Card, kDeckSize>;
inline constexpr int kUpcardPlace = 2 * kHandSize;

// The same seed gives the same deck on every platform.
Deck shuffled_deck(std::uint64_t seed);

// A dix scores when it is played in the stock phase, unless it has been shown.
constexpr int points_for_playing(Card card, const Hand& hand, Suit trump, const Rules& rules) {
  const bool scores = (card.bit() & dix_of(trump).bit() & ~hand.face_up.first()) != 0;
  return static_cast<int>(scores) * static_cast<int>(rules.played_dix_scores) * rules.dix;
}

// A raised pinochle scores what the single has not, and never less than nothing.
constexpr int points_for_declaring(Action declaration, const Hand& hand, Suit trump, const Rules& rules) {
  const bool raises = declaration == Action::kDoublePinochle && !hand.served_in(MeldClass::kPinochle).empty();
  return std::max(rules.points(declaration, trump) - (raises ? rules.points(Action::kPinochle, trump) : 0),
                  0);
}

// Checks nothing: Deal is the checked way to play. Every call on one State must get the same Rules.
struct State {
  std::array<Hand, 2> hands;
  Stock stock;
  Table table;

  static State dealt(const Deck& deck, const Rules& rules, int dealer = 1, Scores scores = {});

  constexpr bool is_over() const { return table.is_over(); }
  constexpr int player() const { return table.player; }
  [[gnu::always_inline]] constexpr Actions legal(const Rules& rules) const {
    return legal_actions(hands[player()], table, stock.upcard(), rules);
  }

  constexpr void apply(Action action, const Rules& rules) {
    assert((legal(rules) & bit_of(action)) != 0);
    if (table.phase == Phase::kLead) {
      lead(card_of(action), rules);
    } else if (table.phase == Phase::kReply) {
      reply(card_of(action), rules);
    } else {
      declare(action, rules);
    }
  }

  // `apply` for each phase, for callers that know which one has come.
  constexpr void lead(Card card, const Rules& rules) {
    if (play(card, rules)) return;
    table.led = card;
    table.player ^= 1;
    table.phase = Phase::kReply;
  }

  constexpr void reply(Card card, const Rules& rules) {
    const Card led = table.led;
    table.led = Card();
    if (play(card, rules)) return;
    const int taker = player() ^ static_cast<int>((beaters(led, table.trumps()) & card.bit()) == 0);
    const bool last = table.trick == kTricks - 1;
    const int points = rules.points(led) + rules.points(card) + (last ? kLastTrickPoints : 0);
    const bool playoff = table.in_playoff();
    table.phase = playoff ? Phase::kLead : Phase::kMeld;
    if (playoff) ++table.trick;
    if (!table.take_trick(taker, points, rules) && last) table.count_cards(rules);
  }

  constexpr void declare(Action declaration, const Rules& rules) {
    Hand& hand = hands[player()];
    if (declaration == Action::kExchange) {
      hand.exchange(dix_of(table.trump), stock.upcard());
      stock.set(Stock::kUpcardSlot, dix_of(table.trump));
      table.score(player(), rules.dix, rules);
      return;
    }
    const int points = points_for_declaring(declaration, hand, table.trump, rules);
    lay_down(hand, declaration, table.trump, rules.fresh_card);
    if (table.score(player(), points, rules) || !rules.leads_to_draw(declaration)) return;
    hand.held.add(stock.at(2 * table.trick));
    hands[player() ^ 1].held.add(stock.at(2 * table.trick + 1));
    ++table.trick;
    table.phase = Phase::kLead;
  }

  // The cards played so far.
  constexpr Cards gone() const {
    return Cards::deck() - (hands[0].held + hands[1].held + stock.left_at(table.trick));
  }

  constexpr Position position(int seat) const { return position(seat, gone()); }
  // For callers that keep `gone()` up to date themselves.
  constexpr Position position(int seat, Cards played) const {
    const Hand& other = hands[seat ^ 1];
    return {hands[seat],    table.in_playoff() ? other : other.as_seen(),
            played,         table,
            stock.upcard(), static_cast<std::uint8_t>(seat)};
  }

  // The first invariant that does not hold, or nothing.
  std::string_view broken_invariant(const Rules& rules) const;

  bool operator==(const State&) const = default;

 private:
  // Returns whether the card is a dix that wins the match.
  constexpr bool play(Card card, const Rules& rules) {
    Hand& hand = hands[player()];
    const int points = table.in_playoff() ? 0 : points_for_playing(card, hand, table.trump, rules);
    hand.give_up(card);
    return table.score(player(), points, rules);
  }
};

static_assert(sizeof(State) == 128 && std::is_trivially_copyable_v<State>);

// The number of action sequences of exactly `depth` actions.
std::uint64_t perft(const State& state, const Rules& rules, int depth);

}  // namespace pinochle
