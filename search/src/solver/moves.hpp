// Playing and scoring a playoff card by card.
#pragma once

#include <utility>

#include "pinochle/search/playoff.hpp"
#include "pinochle/trick.hpp"

namespace pinochle::solver {

// The search counts half points and gives the last trick an odd one, so a score also tells who takes that.
inline constexpr int kScorePerPoint = 2;
inline constexpr int kLastTrickScore = kScorePerPoint * kLastTrickPoints + 1;

inline int trick_score(Card led, Card reply, const Rules& rules) {
  return kScorePerPoint * (rules.points(led) + rules.points(reply));
}

// With the card led and the last trick.
inline int points_left(const Playoff& playoff, const Rules& rules) {
  const int on_table = playoff.led ? rules.points(*playoff.led) : 0;
  return rules.points(playoff.leader + playoff.other) + on_table + kLastTrickPoints;
}

inline Faces legal_cards(const Playoff& playoff, MustHead must_head) {
  if (!playoff.led) return playoff.leader.any();
  return playoff_replies(playoff.other.any(), *playoff.led, faces_of(playoff.trump), must_head);
}

// Whether this card is a reply that takes the trick, so that `leader` and `other` change places.
inline bool takes_lead(const Playoff& playoff, Card card) {
  return playoff.led && (beaters(*playoff.led, faces_of(playoff.trump)) & card.bit()) != 0;
}

inline Playoff after(Playoff playoff, Card card) {
  if (!playoff.led) {
    playoff.leader.remove(card);
    playoff.led = card;
    return playoff;
  }
  playoff.other.remove(card);
  if (takes_lead(playoff, card)) std::swap(playoff.leader, playoff.other);
  playoff.led.reset();
  return playoff;
}

}  // namespace pinochle::solver
