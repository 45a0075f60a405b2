// Seeded playoffs under seeded rules, and a slow model of how they are played.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "pinochle/random.hpp"
#include "pinochle/search/playoff.hpp"
#include "pinochle/trick.hpp"

namespace pinochle::testing {

// The presets' card points, or any in no order: from the whole range, or with many ties.
inline Rules random_playoff_rules(Rng& rng) {
  const int kind = rng.below(4);
  Rules rules = kind == 0 ? Rules::classic() : Rules();
  for (int& points : rules.card_points) {
    if (kind == 1) points = rng.below(kMaxCardPoints + 1);
    if (kind == 2) points = 5 * rng.below(3);
  }
  rules.must_head = rng.below(2) == 0 ? MustHead::kAlways : MustHead::kTrumpLead;
  return rules;
}

// Often from fewer than four suits, which makes them long, and one time in three in mid-trick.
inline Playoff random_playoff(Rng& rng, int tricks) {
  const int suits = std::clamp(1 + rng.below(6), tricks > kRanks ? 2 : 1, kSuits);
  std::vector<Card> cards(2 * kRanks * suits);
  for (int copy = 0; copy < 2 * kRanks * suits; ++copy) cards[copy] = Card(copy / 2);
  rng.shuffle(cards);
  Playoff playoff;
  playoff.trump = static_cast<Suit>(rng.below(kSuits));
  if (rng.below(3) == 0) playoff.led = cards[0];
  for (int i = playoff.led ? 1 : 0; i < 2 * tricks; ++i)
    (i < tricks ? playoff.leader : playoff.other).add(cards[i]);
  return playoff;
}

inline Faces legal_in(const Playoff& playoff, const Rules& rules) {
  return playoff.led
             ? playoff_replies(playoff.other.any(), *playoff.led, faces_of(playoff.trump), rules.must_head)
             : playoff.leader.any();
}

inline int points_in(const Playoff& playoff, const Rules& rules) {
  return rules.points(playoff.leader) + rules.points(playoff.other) +
         (playoff.led ? rules.points(*playoff.led) : 0) + (playoff.other.empty() ? 0 : kLastTrickPoints);
}

struct Played {
  Playoff next;
  int points = 0;  // for the leader of `next`
  bool lead_changed = false;
};

inline Played play(const Playoff& playoff, Card card, const Rules& rules) {
  Playoff next = playoff;
  (playoff.led ? next.other : next.leader).remove(card);
  next.led = playoff.led ? std::nullopt : std::optional(card);
  const bool taken = playoff.led && (beaters(*playoff.led, faces_of(playoff.trump)) & card.bit()) != 0;
  if (taken) std::swap(next.leader, next.other);
  return {next, points_in(playoff, rules) - points_in(next, rules), taken};
}

}  // namespace pinochle::testing
