// Deals that are arranged to show one rule.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/deals.hpp"

namespace pinochle::testing {

// Player 0 leads. Cards that are not named are filled in, and player 0 gets those that meld least.
struct Scene {
  std::string_view hand = {};
  std::string_view other = {};
  std::string_view upcard = "TH";
  std::string_view stock = {};  // from the top
  std::string_view rules = "standard";
  Scores scores = {};
};

// Plain nines and tens.
inline Faces idle_faces(Suit trump) {
  return (faces_of(Rank::kNine) | faces_of(Rank::kTen)) & ~faces_of(trump);
}

inline Deal deal_of(const Scene& scene) {
  Deck deck;
  std::array<bool, kDeckSize> filled{};
  Cards left = Cards::deck();
  const auto put = [&](int place, Card card) {
    deck[place] = card;
    filled[place] = true;
    left.remove(card);
  };
  const auto put_all = [&](int place, std::string_view text) {
    for (const Card card : parse_cards(text)) put(place++, card);
  };
  put_all(0, scene.hand);
  put_all(kHandSize, scene.other);
  put_all(kUpcardPlace, scene.upcard);
  put_all(kUpcardPlace + 1, scene.stock);
  const auto fill = [&](int place) {
    const Faces idle = left.any() & idle_faces(deck[kUpcardPlace].suit());
    if (!filled[place]) put(place, Card(std::countr_zero(idle != 0 ? idle : left.any())));
  };
  for (int place = 0; place < kHandSize; ++place) fill(place);
  for (int place = kUpcardPlace + 1; place < kDeckSize; place += 2) fill(place);
  for (int place = 0; place < kDeckSize; ++place) fill(place);
  return Deal(deck, Rules::parse(scene.rules), 1, scene.scores);
}

// Player 0 leads this card, or the lowest that is idle, and the other player gives the trick up.
inline void win_trick(Deal& deal, std::string_view lead = {}) {
  const Suit trump = deal.state().table.trump;
  const Actions idle = deal.legal() & idle_faces(trump);
  const Card led = lead.empty() ? Card(std::countr_zero(idle != 0 ? idle : deal.legal())) : parse_card(lead);
  deal.apply(play_of(led));
  const Actions losers = deal.legal() & ~Actions{beaters(led, faces_of(trump)) | dix_of(trump).bit()};
  deal.apply(action_with_id(std::countr_zero(losers)));
}

// Player 0 has just won the first trick.
inline Deal after_a_trick(const Scene& scene) {
  Deal deal = deal_of(scene);
  win_trick(deal);
  return deal;
}

inline bool may(const Deal& deal, std::string_view action) {
  return (deal.legal() & bit_of(parse_action(action))) != 0;
}

// What player 0 scores by these actions.
inline int gain(Deal& deal, std::string_view actions) {
  const int before = deal.scores()[0];
  apply_all(deal, actions);
  return deal.scores()[0] - before;
}

// The same, after which player 0 wins the next trick too.
inline int meld(Deal& deal, std::string_view declaration, std::string_view next_lead = {}) {
  const int points = gain(deal, declaration);
  win_trick(deal, next_lead);
  return points;
}

// The last tricks of a playoff with hearts as trump. Player 0 leads.
inline State playoff_with(std::string_view hand, std::string_view other) {
  State state;
  state.hands[0].held = cards(hand);
  state.hands[1].held = cards(other);
  state.table.trump = Suit::kHearts;
  state.table.trick = static_cast<std::uint8_t>(kTricks - cards(hand).size());
  return state;
}

}  // namespace pinochle::testing
