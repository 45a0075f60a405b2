// Plays one deal to its end, a trick at a time, so that no branch has to guess the phase.
#pragma once

#include <algorithm>
#include <vector>

#include "pinochle/random.hpp"
#include "pinochle/state.hpp"
#include "playout/greedy.hpp"
#include "playout/simd/meld_board.hpp"

namespace pinochle {
namespace detail {

inline constexpr auto kRankOf = [] {
  std::array<std::uint8_t, kFaces> ranks{};
  for (int id = 0; id < kFaces; ++id) ranks[id] = id % kRanks;
  return ranks;
}();

inline void swap_if(bool condition, Cards& a, Cards& b) {
  const std::uint64_t difference = (a.bits() ^ b.bits()) & mask_if<std::uint64_t>(condition);
  a = Cards::of_bits(a.bits() ^ difference);
  b = Cards::of_bits(b.bits() ^ difference);
}

// Both hands, the leader's first. Swapping them is quicker than storing by seat, after which every
// load would wait to learn who won.
struct Turn {
  Cards leads;
  Cards follows;
  int leader;
  std::uint32_t taken = 0;  // card points, with player 1's in the upper half

  explicit Turn(const State& state)
      : leads(state.hands[state.player()].held),
        follows(state.hands[state.player() ^ 1].held),
        leader(state.player()) {}

  // Returns whether the reply took the trick.
  bool play(Card led, Card reply, Faces trumps, const Rules& rules) {
    leads.remove(led);
    follows.remove(reply);
    const bool overtaken = (beaters(led, trumps) >> reply.id() & 1) != 0;
    swap_if(overtaken, leads, follows);
    leader ^= static_cast<int>(overtaken);
    taken += static_cast<std::uint32_t>(rules.card_points[kRankOf[led.id()]] +
                                        rules.card_points[kRankOf[reply.id()]])
             << (16 * leader);
    return overtaken;
  }

  void store(State& state, const Rules& rules) const {
    state.hands[leader].held = leads;
    state.hands[leader ^ 1].held = follows;
    for (const int seat : {0, 1})
      state.table.take_trick(seat, static_cast<int>(taken >> (16 * seat) & 0xFFFF), rules);
    state.table.player = static_cast<std::uint8_t>(leader);
  }
};

// Each fast path lists the options that it knows. Any other must be at its default, so that a new one sends
// the deal through State rather than being ignored.
constexpr bool stock_tricks_support(const Rules& rules) {
  return rules == Rules{.target = rules.target,
                        .card_points = rules.card_points,
                        .dix = rules.dix,
                        .run = rules.run,
                        .marriage = rules.marriage,
                        .trump_marriage = rules.trump_marriage,
                        .set_points = rules.set_points,
                        .played_dix_scores = rules.played_dix_scores,
                        .must_head = rules.must_head};
}

constexpr bool playoff_supports(Rules rules) {
  rules.fresh_card = rules.free_dix = rules.raise_pinochle = rules.rounding = false;
  return stock_tricks_support(rules);
}

// Whole stock tricks, for as long as no dix can win the match.
template <class Pickers>
int play_stock_tricks(State& state, const Rules& rules, Pickers& next_picker, int until) {
  Table& table = state.table;
  const Suit trump = table.trump;
  const Faces trumps = table.trumps();
  const Card dix = dix_of(trump);
  const Faces scoring_dix = rules.played_dix_scores ? dix.bit() : 0;
  const simd::MeldLayout& layout = simd::kMeldLayouts[static_cast<int>(trump)];
  const std::array<int, kDeclarations> worth = rules.declaration_points(trump);

  Turn turn(state);
  simd::MeldBoard board(state.hands[turn.leader], layout);
  simd::MeldBoard other_board(state.hands[turn.leader ^ 1], layout);
  Cards shown = state.hands[turn.leader].face_up;
  Cards other_shown = state.hands[turn.leader ^ 1].face_up;
  int score = table.scores[turn.leader];
  int other_score = table.scores[turn.leader ^ 1];
  Faces exchangeable = dix.bit() & ~state.stock.upcard().bit();
  const int safe_below = rules.target - 2 * rules.dix;
  int trick = table.trick;
  int exchanges = 0;
  for (; trick < until && std::max(score, other_score) < safe_below; ++trick) {
    auto picker = next_picker();
    const Card led(picker.pick(turn.leads.first()));
    const Card reply(picker.pick(turn.follows.first()));
    score += rules.dix & simd::mask((led.bit() & scoring_dix & ~shown.first()) != 0);
    other_score += rules.dix & simd::mask((reply.bit() & scoring_dix & ~other_shown.first()) != 0);
    shown.remove(led);
    other_shown.remove(reply);
    board.give_up(led);
    other_board.give_up(reply);
    const bool overtaken = turn.play(led, reply, trumps, rules);
    swap_if(overtaken, shown, other_shown);
    simd::swap_where(simd::mask(overtaken), score, other_score);
    board.swap_if(overtaken, other_board);

    const bool may_exchange = (turn.leads.without(shown).any() & exchangeable) != 0;
    const Actions others =
        bit_of(Action::kPass) | (bit_of(Action::kExchange) & mask_if<Actions>(may_exchange));
    Action declaration = action_with_id(picker.pick(board.melds(turn.leads, layout) | others));
    if (declaration == Action::kExchange) {
      turn.leads.remove(dix);
      turn.leads.add(state.stock.upcard());
      shown.add(state.stock.upcard());
      state.stock.set(Stock::kUpcardSlot, dix);
      score += rules.dix;
      exchangeable = 0;
      declaration =
          action_with_id(next_picker().pick(board.melds(turn.leads, layout) | bit_of(Action::kPass)));
      ++exchanges;
    }
    shown |= board.lay_down(declaration, shape_of(declaration, trump), layout);
    score += worth[id_of(declaration) - kFaces];
    if (score >= rules.target) break;
    turn.leads.add(state.stock.drawn_by(0, trick));
    turn.follows.add(state.stock.drawn_by(1, trick));
  }

  const int moves = 3 * (trick - table.trick + (score >= rules.target ? 1 : 0)) + exchanges;
  turn.store(state, rules);
  table.trick = static_cast<std::uint8_t>(trick);
  const auto store = [&](int seat, const simd::MeldBoard& melded, Cards face_up, int points) {
    melded.store(state.hands[seat]);
    state.hands[seat].face_up = face_up;
    table.score(seat, points - table.scores[seat], rules);
  };
  store(turn.leader, board, shown, score);
  store(turn.leader ^ 1, other_board, other_shown, other_score);
  return moves;
}

// All the playoff that is left, from a lead.
template <class Pickers>
int play_playoff(State& state, const Rules& rules, Pickers& next_picker) {
  Table& table = state.table;
  const Faces trumps = table.trumps();
  const int tricks = kTricks - table.trick;
  Turn turn(state);
  for (int trick = 0; trick < tricks; ++trick) {
    auto picker = next_picker();
    const Card led(picker.pick(turn.leads.first()));
    turn.play(led, Card(picker.pick(playoff_replies(turn.follows.first(), led, trumps, rules.must_head))),
              trumps, rules);
  }
  state.hands = {};
  turn.store(state, rules);
  table.take_trick(turn.leader, kLastTrickPoints, rules);
  table.trick = kTricks;
  table.count_cards(rules);
  return 2 * tricks;
}

}  // namespace detail

// These return the number of actions taken. They stop when trick `until` is due, or when the deal is over.

// `next_picker()` gives something whose `pick(legal)` chooses an action, and is asked at most three times.
template <class Pickers>
int play_out(State& state, const Rules& rules, Pickers next_picker, int until = kTricks) {
  const Table& table = state.table;
  int moves = 0;
  while (!table.is_over() && table.trick < until) {
    if (table.phase == Phase::kLead && detail::playoff_supports(rules)) {
      if (!table.in_playoff() && detail::stock_tricks_support(rules)) {
        moves += detail::play_stock_tricks(state, rules, next_picker, std::min(until, kStockTricks));
      }
      if (!table.is_over() && table.in_playoff() && until == kTricks)
        moves += detail::play_playoff(state, rules, next_picker);
      if (table.is_over() || table.trick == until) break;
    }
    state.apply(action_with_id(next_picker().pick(state.legal(rules))), rules);
    ++moves;
  }
  return moves;
}

int play_out_randomly(State& state, const Rules& rules, Rng& rng, int until = kTricks);
// With the same luck it makes the same choices, and lists them.
void list_random_actions(State state, const Rules& rules, Rng& rng, int until, std::vector<Action>& actions);
int play_out_greedily(State& state, const Rules& rules, const Greedy& greedy, int until = kTricks);

}  // namespace pinochle
