// One deal, with its rules and its history. Checks all that it is given.
#pragma once

#include <array>

#include "pinochle/state.hpp"
#include "pinochle/view.hpp"

namespace pinochle {

// Where a player's tallied points in one deal came from.
struct Takings {
  int melds = 0;
  int dixes = 0;
  int cards = 0;
};

class Deal {
 public:
  // Throws std::invalid_argument for a third copy of a card, or a rule, dealer or score out of range.
  explicit Deal(const Deck& deck, const Rules& rules = {}, int dealer = 1, Scores scores = {});

  const Rules& rules() const { return rules_; }
  const Deck& deck() const { return deck_; }
  const State& state() const { return state_; }
  const History& history() const { return history_; }
  Scores start_scores() const { return start_scores_; }
  Scores scores() const { return {state_.table.scores[0], state_.table.scores[1]}; }
  bool is_over() const { return state_.is_over(); }
  int player() const { return state_.player(); }
  Actions legal() const;
  Takings takings(int seat) const;

  View view(int seat) const;
  // Throws std::invalid_argument, changing nothing, if the action is not legal.
  void apply(Action action);

  bool operator==(const Deal&) const = default;

 private:
  Rules rules_;
  Deck deck_;
  Scores start_scores_;
  State state_;
  History history_;
  Cards gone_;
  Scores meld_points_{};
  std::array<std::array<Card, kStockTricks>, 2> draws_;
};

// Throws std::invalid_argument unless `seat` is 0 or 1.
void check_seat(int seat, const char* what);

}  // namespace pinochle
