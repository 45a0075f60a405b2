// Seeded deals under seeded rules, and ways to move them on.
#pragma once

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "pinochle/deal.hpp"
#include "pinochle/notation.hpp"
#include "pinochle/random.hpp"
#include "pinochle/text.hpp"

namespace pinochle::testing {

// A preset, a preset with its switches mixed, or one with any values at all.
inline Rules random_rules(Rng& rng) {
  Rules rules = std::array{Rules(), Rules(), Rules::classic(), Rules::american()}[rng.below(4)];
  const int kind = rng.below(4);
  if (kind == 0) return rules;
  rules.fresh_card = rng.below(2) == 0;
  rules.played_dix_scores = rng.below(2) == 0;
  rules.must_head = static_cast<MustHead>(rng.below(2));
  rules.counting = static_cast<Counting>(rng.below(2));
  for (bool* option : {&rules.free_dix, &rules.rounding, &rules.raise_pinochle}) *option = rng.below(4) == 0;
  if (kind < 3) return rules;
  rules.target = 1 + rng.below(kMaxTarget);
  for (int& points : rules.card_points) points = rng.below(kMaxCardPoints + 1);
  for (int& points : rules.set_points) points = rng.below(kMaxMeldPoints + 1);
  for (int* points : {&rules.dix, &rules.run, &rules.marriage, &rules.trump_marriage})
    *points = rng.below(kMaxMeldPoints + 1);
  return rules;
}

// Half the time from nothing, else within reach of the target.
inline Scores random_scores(const Rules& rules, Rng& rng) {
  if (rng.below(2) == 0) return {};
  const auto score = [&] { return rules.target - 1 - rng.below(std::min(rules.target, 300)); };
  return {score(), score()};
}

// A fair shuffle almost never gives a double meld, so one deck in three keeps ranks or suits together.
inline Deck random_deck(Rng& rng) {
  Deck deck = shuffled_deck(rng.next());
  const int kind = rng.below(6);
  if (kind > 1) return deck;
  std::array groups = {0, 1, 2, 3, 4, 5};
  rng.shuffle(groups);
  std::ranges::stable_sort(deck, {}, [&](Card card) {
    return groups[kind == 0 ? static_cast<int>(card.rank()) : static_cast<int>(card.suit())];
  });
  for (int swaps = 2 + rng.below(12); swaps > 0; --swaps) {
    const int place = rng.below(kDeckSize);
    std::swap(deck[place], deck[rng.below(kDeckSize)]);
  }
  return deck;
}

inline Deal random_deal(const Rules& rules, Rng& rng) {
  const Deck deck = random_deck(rng);
  const int dealer = rng.below(2);
  return Deal(deck, rules, dealer, random_scores(rules, rng));
}

inline Deal random_deal(Rng& rng) { return random_deal(random_rules(rng), rng); }

// Mostly melds when it can and keeps face-up cards, so that cards come to serve several times.
inline Action eager_action(const State& state, const Rules& rules, Rng& rng) {
  const Actions legal = state.legal(rules);
  const Actions liked = legal & ~bit_of(Action::kPass) & ~Actions{state.hands[state.player()].face_up.any()};
  return action_with_id(rng.pick(liked != 0 && rng.below(4) > 0 ? liked : legal));
}

inline void step(Deal& deal, Rng& rng) { deal.apply(eager_action(deal.state(), deal.rules(), rng)); }

// From 0-0, at the lead after `tricks` tricks and then `actions` more actions.
inline Deal deal_at(int tricks, int actions, Rng& rng, const Rules& rules = {}) {
  Deal deal(shuffled_deck(rng.next()), rules);
  while (deal.state().table.trick < tricks) step(deal, rng);
  for (int i = 0; i < actions; ++i) step(deal, rng);
  return deal;
}

// The same actions on a deck that differs only where `seat` has not looked: in the rest of the stock, and
// in the cards dealt to the opponent that have not shown. Under `fresh_card` those can change a meld.
inline Deal with_other_hidden_cards(const Deal& deal, int seat, Rng& rng) {
  const Table& table = deal.state().table;
  Faces shown = 0;
  for (const Event& event : deal.history()) shown |= event.player == seat ? 0 : event.revealed.any();
  std::vector<int> places;
  const int first = seat == table.dealer ? 0 : kHandSize;
  for (int place = first; place < first + kHandSize; ++place) {
    if ((deal.deck()[place].bit() & shown) == 0) places.push_back(place);
  }
  for (int place = kUpcardPlace + 1 + 2 * table.trick; place < kDeckSize; ++place) places.push_back(place);
  std::vector<int> sources = places;
  rng.shuffle(sources);
  Deck deck = deal.deck();
  for (std::size_t i = 0; i < places.size(); ++i) deck[places[i]] = deal.deck()[sources[i]];
  Deal other(deck, deal.rules(), table.dealer, deal.start_scores());
  for (const Event& event : deal.history()) other.apply(event.action);
  return other;
}

inline Cards cards(std::string_view text) { return pile_of(parse_cards(text)); }

inline void apply_all(Deal& deal, std::string_view actions) {
  for (const std::string_view action : split(actions, " ")) deal.apply(parse_action(action));
}

}  // namespace pinochle::testing
