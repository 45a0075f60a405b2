// Slow models of what vector lanes do, on State.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <functional>
#include <vector>

#include "fast/lane_policies.hpp"
#include "support/deals.hpp"

namespace pinochle::testing {

// Plays at random as a lane with this luck does, or by rules of thumb. Gives the number of actions.
inline int play_as_a_lane(State& state, const Rules& rules, const RolloutOptions& options, int luck) {
  int moves = 0;
  for (int declared = 0; !state.is_over() && !(options.solve && state.table.in_playoff()); ++moves) {
    const Actions legal = state.legal(rules);
    const int number =
        4 * state.table.trick + static_cast<int>(state.table.phase) + std::array{0, 1, 1001}[declared];
    const int bits = simd::random_bits(simd::Vector<4>{} + luck, number, 24)[0];
    const Action action = options.uses_chance()
                              ? action_with_id(nth_bit(legal, bits * count_bits(legal) >> 24))
                              : greedy_action(state.position(state.player()), rules);
    declared = is_play(action) || rules.leads_to_draw(action) ? 0 : declared + 1;
    state.apply(action, rules);
  }
  return moves;
}

// A State for each lane, which takes that lane's actions.
struct Shadows {
  Rules rules;
  std::vector<State> states;
  std::vector<int> moves;
  std::function<void(int lane, Action)> check = nullptr;  // before each action
  Actions taken = 0;

  void follow(int lane, int first_id, Actions legal, Actions chosen) {
    State& state = states[lane];
    REQUIRE(legal << first_id == state.legal(rules));
    REQUIRE((std::has_single_bit(chosen) && (chosen & legal) != 0));
    const Action action = action_with_id(first_id + std::countr_zero(chosen));
    if (check) check(lane, action);
    state.apply(action, rules);
    taken |= bit_of(action);
    ++moves[lane];
  }
};

// Deals with one trump, each at a moment of its own before trick `until`.
inline Shadows scattered_deals(int count, int until, Rng& rng) {
  Shadows shadows{random_rules(rng), {}, std::vector<int>(count)};
  const auto trump = static_cast<Suit>(rng.below(kSuits));
  while (std::ssize(shadows.states) < count) {
    Deal deal = random_deal(shadows.rules, rng);
    if (deal.state().table.trump != trump) continue;
    for (int skipped = rng.below(2) * rng.below(60); skipped > 0 && !deal.is_over(); --skipped)
      step(deal, rng);
    if (!deal.is_over() && deal.state().table.trick < until) shadows.states.push_back(deal.state());
  }
  return shadows;
}

template <class Policy>
struct Shadowed {
  Policy& policy;
  Shadows& shadows;

  template <int Usual, bool Ragged, class Word>
  Word choose(const auto& lanes, Word legal, int trick, simd::Turn turn) {
    const Word chosen = policy.template choose<Usual, Ragged>(lanes, legal, trick, turn);
    for (int lane = 0; lane < simd::kLanesOf<Word>; ++lane) {
      if (legal[lane] != 0)
        shadows.follow(lane, turn >= simd::kDeclaration ? kFaces : 0, legal[lane], chosen[lane]);
    }
    return chosen;
  }
};

// Both the lanes and the shadows play until trick `until` is due, and must agree all the way.
template <class Lanes, class Policy>
void play_in_lockstep(Shadows& shadows, Policy& policy, int until) {
  if (!Lanes::kFull) shadows.rules = without_target(shadows.rules);
  Lanes lanes(shadows.rules);
  const int count = static_cast<int>(shadows.states.size());
  for (int lane = 0; lane < count; ++lane)
    lanes.load(lane, shadows.states[lane], shadows.states[lane].gone());
  Shadowed<Policy> shadowed{policy, shadows};
  for (int trick = lanes.first_trick(); trick < until; ++trick) {
    if (trick < kStockTricks) {
      lanes.template play_stock_cards<true>(shadowed, trick);
      lanes.template declare_and_draw<true>(shadowed, trick);
    } else {
      lanes.template play_playoff_trick<true, kHandSize>(shadowed, trick);
    }
  }
  for (int lane = 0; lane < count; ++lane) {
    const State& state = shadows.states[lane];
    REQUIRE(lanes.moves()[lane] == shadows.moves[lane]);
    if constexpr (Lanes::kFull) {
      const State end = lanes.state(lane, until);
      REQUIRE((end.table.scores == state.table.scores && end.table.winner == state.table.winner));
      if (state.table.winner != Table::kNobody) continue;
      REQUIRE((end.table == state.table && state.table.trick == until));
      REQUIRE((end.hands[0].held == state.hands[0].held && end.hands[1].held == state.hands[1].held));
    } else {
      REQUIRE(lanes.margins()[lane] == state.table.scores[0] - state.table.scores[1]);
    }
  }
}

template <class Word = simd::NativeWord>
Word seeds_from(Rng& rng) {
  Word seeds{};
  for (int lane = 0; lane < simd::kLanesOf<Word>; ++lane) seeds[lane] = static_cast<int>(rng.next32());
  return seeds;
}

}  // namespace pinochle::testing
