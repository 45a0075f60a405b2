// Plays one deal to its end, a trick at a time, so that no branch has to guess the phase.
#pragma once

#include <algorithm>
#include <vector>

#include "pinochle/random.hpp"
#include "pinochle/state.hpp"
#include "rollouts/greedy.hpp"
#include "rollouts/packed_hand.hpp"

namespace pinochle {

// Naming every option makes a new one an error here, so that no fast path ignores it.
constexpr bool has_plain_melds(const Rules& rules) {
  [[maybe_unused]] const auto& [target, card_points, dix, run, marriage, trump_marriage, set_points,
                                fresh_card, played_dix_scores, must_head, counting, free_dix, rounding,
                                raise_pinochle] = rules;
  return !fresh_card && !free_dix && !raise_pinochle;
}

// Whether the choices of a whole trick take one picker, before the playoff or in it. A stored tournament
// resumes only while `ismcts` makes the same moves, so this must not change.
constexpr bool shares_dice(const Rules& rules, bool in_playoff) {
  return rules.counting == Counting::kAtEnd && (in_playoff || (has_plain_melds(rules) && !rules.rounding));
}

namespace detail {

inline constexpr auto kRankOf = [] {
  std::array<std::uint8_t, kFaces> ranks{};
  for (int id = 0; id < kFaces; ++id) ranks[id] = id % kRanks;
  return ranks;
}();

inline Card card_in(Actions bit) { return Card(__builtin_ctzll(bit)); }

inline int trick_points(Card led, Card reply, const Rules& rules) {
  return rules.card_points[kRankOf[led.id()]] + rules.card_points[kRankOf[reply.id()]];
}

// Whole stock tricks, for as long as no dix can win the match. With `ToTheEnd` the target is out of reach
// and the playoff follows, so what has been melded is not stored.
//
// The leader's side comes first. Swapping is quicker than storing by seat, after which every load would
// wait to learn who won. `Plain` rules are those that share their dice.
template <bool ToTheEnd, bool Plain, class Pickers>
int play_stock_tricks(State& state, const Rules& rules, Pickers& next_picker, int until) {
  Table& table = state.table;
  const Suit trump = table.trump;
  const Faces trumps = table.trumps();
  const Card dix = dix_of(trump);
  const std::uint64_t played_dix = rules.played_dix_scores ? rules.dix : 0;
  const std::array<int, kDeclarations> worth = rules.declaration_points(trump);

  int leader = table.player;
  PackedHand leads(state.hands[leader], trump);
  PackedHand follows(state.hands[leader ^ 1], trump);
  // Sixteen bits each: the leader's score and card points, then the other's.
  std::uint64_t points = table.scores[leader] | std::uint64_t{table.scores[leader ^ 1]} << 32;
  const auto field = [&points](int place) { return static_cast<int>(points >> 16 * place & 0xFFFF); };
  Actions exchange = state.stock.upcard() == dix ? 0 : bit_of(Action::kExchange);
  const bool fresh_card = !Plain && rules.fresh_card;
  const Actions without_draw =
      bit_of(Action::kExchange) | (!Plain && rules.free_dix ? bit_of(Action::kDix) : 0);
  const int safe_below = rules.target - 2 * rules.dix;
  int trick = table.trick;
  int moves = 0;
  for (; trick < until && (ToTheEnd || std::max(field(0), field(2)) < safe_below); ++trick) {
    auto picker = next_picker();
    const Card led = card_in(picker.pick(leads.held.first()));
    if constexpr (!Plain) picker = next_picker();
    const Card reply = card_in(picker.pick(follows.held.first()));
    points += played_dix *
              (leads.give_up(led, trump) | static_cast<std::uint64_t>(follows.give_up(reply, trump)) << 32);
    const Faces overtaken = beaters(led, trumps) >> reply.id() & 1;
    leads.swap_if(overtaken, follows);
    leader ^= static_cast<int>(overtaken);
    points = std::rotl(points, static_cast<int>(32 * overtaken)) + (trick_points(led, reply, rules) << 16);

    const auto declarations = [&] {
      const Actions melds = leads.melds(trump, fresh_card);
      return melds | (melds >> 1 & exchange) | bit_of(Action::kPass);
    };
    if constexpr (!Plain) picker = next_picker();
    Actions chosen = picker.pick(declarations());
    while ((chosen & without_draw) != 0) [[unlikely]] {
      if (chosen == bit_of(Action::kExchange)) {
        leads.exchange(state.stock.upcard(), trump);
        state.stock.set(Stock::kUpcardSlot, dix);
        exchange = 0;
      } else {
        leads.declare(Action::kDix, trump, fresh_card);
      }
      points += rules.dix;
      chosen = next_picker().pick(declarations());
      ++moves;
    }
    const Action declaration = action_with_id(__builtin_ctzll(chosen));
    leads.declare(declaration, trump, fresh_card);
    points += worth[id_of(declaration) - kFaces];
    if (!ToTheEnd && field(0) >= rules.target) {
      moves += 3;
      break;
    }
    leads.draw(state.stock.drawn_by(0, trick), trump);
    follows.draw(state.stock.drawn_by(1, trick), trump);
  }

  moves += 3 * (trick - table.trick);
  table.trick = static_cast<std::uint8_t>(trick);
  const auto store = [&](int side, const PackedHand& hand) {
    const int seat = leader ^ side;
    state.hands[seat].held = hand.held;
    if constexpr (!ToTheEnd) state.hands[seat] = hand.unpacked(trump);
    table.score(seat, field(2 * side) - table.scores[seat], rules);
    table.take_trick(seat, field(2 * side + 1), rules);
  };
  store(1, follows);
  store(0, leads);
  return moves;
}

template <class Pickers>
int play_stock(State& state, const Rules& rules, Pickers& next_picker, int until) {
  const bool to_the_end = until == kTricks && rules.target == kNoTarget;
  until = std::min(until, kStockTricks);
  if (shares_dice(rules, false)) {
    return to_the_end ? play_stock_tricks<true, true>(state, rules, next_picker, until)
                      : play_stock_tricks<false, true>(state, rules, next_picker, until);
  }
  return to_the_end ? play_stock_tricks<true, false>(state, rules, next_picker, until)
                    : play_stock_tricks<false, false>(state, rules, next_picker, until);
}

// All the playoff that is left, from a lead. Each trick waits for the last, so the way from one lead to the
// next reads no table.
template <bool SharesDice, class Pickers>
int play_playoff(State& state, const Rules& rules, Pickers& next_picker) {
  constexpr Faces kAces = faces_of(Rank::kAce);
  Table& table = state.table;
  const Faces trumps = table.trumps();
  const Faces bound = rules.must_head == MustHead::kAlways ? kAllFaces : trumps;
  const int tricks = kTricks - table.trick;
  int leader = table.player;
  Faces leads = state.hands[leader].held.first();
  Faces follows = state.hands[leader ^ 1].held.first();
  // The faces of which nobody has both copies.
  Faces singles = ~(state.hands[0].held.second() | state.hands[1].held.second());
  std::uint32_t taken = 0;  // card points, with player 1's in the upper half
  const auto take = [&](Card led, Card reply, Faces overtaken) {
    leader ^= static_cast<int>(overtaken != 0);
    taken += static_cast<std::uint32_t>(trick_points(led, reply, rules)) << 16 * leader;
  };
  for (int trick = 1; trick < tricks; ++trick) {
    auto picker = next_picker();
    const auto led = static_cast<Faces>(picker.pick(leads));
    // Subtracting a card borrows from its suit's ace, and sets the bits between them.
    const Faces ace = kAces & ~(kAces - led);
    const Faces suit = 2 * ace - (ace >> 5);
    const Faces higher = 2 * (ace - led);
    if constexpr (!SharesDice) picker = next_picker();
    const auto reply = static_cast<Faces>(picker.pick(
        or_else(follows & bound & higher, or_else(follows & suit, or_else(follows & trumps, follows)))));
    const Faces overtaken = reply & (higher | (trumps & ~suit));
    leads ^= led & singles;
    follows ^= reply & singles;
    singles |= led | reply;
    swap_if(overtaken, leads, follows);
    take(card_in(led), card_in(reply), overtaken);
  }
  const Card led = card_in(leads);
  auto picker = next_picker();
  picker.pick(leads);
  picker.pick(follows);
  take(led, card_in(follows), beaters(led, trumps) & follows);
  state.hands = {};
  for (const int seat : {0, 1}) table.take_trick(seat, static_cast<int>(taken >> 16 * seat & 0xFFFF), rules);
  table.take_trick(leader, kLastTrickPoints, rules);
  table.trick = kTricks;
  table.count_cards(rules);
  return 2 * tricks;
}

}  // namespace detail

// These return the number of actions taken. They stop when trick `until` is due, or when the deal is over.

// `next_picker()` gives something whose `pick(legal)` leaves one of those bits, and is asked at most three
// times. Under `raise_pinochle`, or a running count toward a target, State does the work.
template <class Pickers>
int play_out(State& state, const Rules& rules, Pickers next_picker, int until = kTricks) {
  const Table& table = state.table;
  int moves = 0;
  while (!table.is_over() && table.trick < until) {
    if (table.phase == Phase::kLead && (rules.counting == Counting::kAtEnd || rules.target == kNoTarget)) {
      if (!table.in_playoff() && !rules.raise_pinochle)
        moves += detail::play_stock(state, rules, next_picker, until);
      if (!table.is_over() && table.in_playoff() && until == kTricks) {
        moves += shares_dice(rules, true) ? detail::play_playoff<true>(state, rules, next_picker)
                                          : detail::play_playoff<false>(state, rules, next_picker);
      }
      if (table.is_over() || table.trick == until) break;
    }
    state.apply(action_with_id(std::countr_zero(next_picker().pick(state.legal(rules)))), rules);
    ++moves;
  }
  return moves;
}

// One multiplication a trick is luck enough for so short a stream. The multiplier is Steele and Vigna's.
inline constexpr std::uint64_t kLuckMultiplier = 0xF1357AEA2E62A9C5;

int play_out_randomly(State& state, const Rules& rules, Rng& rng, int until = kTricks);
// With the same luck it makes the same choices, and lists them.
void list_random_actions(State state, const Rules& rules, Rng& rng, int until, std::vector<Action>& actions);
int play_out_greedily(State& state, const Rules& rules, const Greedy& greedy, int until = kTricks);

}  // namespace pinochle
