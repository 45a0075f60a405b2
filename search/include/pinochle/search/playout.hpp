// Plays one deal to its end, a trick at a time, so that no branch has to guess the phase.
#pragma once

#include <algorithm>

#include "pinochle/random.hpp"
#include "pinochle/search/greedy.hpp"
#include "pinochle/state.hpp"

namespace pinochle {
namespace detail {

// State::lead and State::reply in one, for a stock trick whose cards cannot win the match.
template <class Picker>
void play_stock_trick(State& state, const Rules& rules, Picker& picker) {
  Table& table = state.table;
  const int leader = table.player;
  const auto play = [&](int seat) {
    Hand& hand = state.hands[seat];
    const Card card(picker.pick(hand.held.first()));
    table.scores[seat] =
        static_cast<std::uint16_t>(table.scores[seat] + points_for_playing(card, hand, table.trump, rules));
    hand.give_up(card);
    return card;
  };
  const Card led = play(leader);
  const Card reply = play(leader ^ 1);
  const int taker = leader ^ static_cast<int>(beaters(led, table.trumps()) >> reply.id() & 1);
  table.card_points[taker] =
      static_cast<std::uint16_t>(table.card_points[taker] + rules.points(led) + rules.points(reply));
  table.player = static_cast<std::uint8_t>(taker);
  table.phase = Phase::kMeld;
}

// All the playoff that is left, from a lead, with both hands in registers. Cards must count at the end.
template <class Pickers>
void play_playoff(State& state, const Rules& rules, Pickers& next_picker) {
  Table& table = state.table;
  const Faces trumps = table.trumps();
  int leader = table.player;
  Cards leads = state.hands[leader].held;
  Cards follows = state.hands[leader ^ 1].held;
  std::uint32_t taken = 0;  // player 1's points in the upper half
  for (int trick = table.trick; trick < kTricks; ++trick) {
    auto picker = next_picker();
    const Card led(picker.pick(leads.first()));
    const Card reply(picker.pick(playoff_replies(follows.first(), led, trumps, rules.must_head)));
    leads.remove(led);
    follows.remove(reply);
    const bool overtaken = (beaters(led, trumps) >> reply.id() & 1) != 0;
    const std::uint64_t swap = (leads.bits() ^ follows.bits()) & mask_if<std::uint64_t>(overtaken);
    leads = Cards::of_bits(leads.bits() ^ swap);
    follows = Cards::of_bits(follows.bits() ^ swap);
    leader ^= static_cast<int>(overtaken);
    taken += static_cast<std::uint32_t>(rules.points(led) + rules.points(reply)) << (16 * leader);
  }
  state.hands = {};
  for (const int seat : {0, 1})
    table.take_trick(seat, static_cast<int>(taken >> (16 * seat) & 0xFFFF), rules);
  table.take_trick(leader, kLastTrickPoints, rules);
  table.trick = kTricks;
  table.count_cards(rules);
}

}  // namespace detail

// These return the number of actions taken. They stop when trick `until` is due, or when the deal is over.

// `next_picker()` gives something whose `pick(legal)` chooses an action, and is asked at most three times.
template <class Pickers>
int play_out(State& state, const Rules& rules, Pickers next_picker, int until = kTricks) {
  const Table& table = state.table;
  const bool counts_at_end = rules.counting == Counting::kAtEnd;
  int moves = 0;
  while (!table.is_over() && table.trick < until) {
    if (table.phase == Phase::kLead && counts_at_end && table.in_playoff() && until == kTricks) {
      moves += 2 * (kTricks - table.trick);
      detail::play_playoff(state, rules, next_picker);
      break;
    }
    auto picker = next_picker();
    if (table.phase == Phase::kLead && counts_at_end && !table.in_playoff() &&
        std::max(table.scores[0], table.scores[1]) + rules.dix < rules.target) {
      detail::play_stock_trick(state, rules, picker);
      const Actions legal =
          declarations_in(state.hands[table.player], table.trump, state.stock.upcard(), rules.fresh_card);
      state.declare(action_with_id(picker.pick(legal)), rules);
      moves += 3;
    } else {
      state.apply(action_with_id(picker.pick(state.legal(rules))), rules);
      ++moves;
    }
  }
  return moves;
}

int play_out_randomly(State& state, const Rules& rules, Rng& rng, int until = kTricks);
int play_out_greedily(State& state, const Rules& rules, const Greedy& greedy, int until = kTricks);

}  // namespace pinochle
