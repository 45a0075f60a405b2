// Corrects networks for melds that score more or less than they did in training.
#pragma once

#include <array>

#include "pinochle/search/evaluator.hpp"

namespace pinochle {

Rules with_meld_points(Rules rules, const Rules& from);

// A network's judgement stands for the points that it was trained with. The difference is counted here: in
// full for a meld that is declared, and by its chance for one that a hand may yet declare.
class MeldCorrection {
 public:
  // Changes nothing.
  MeldCorrection() = default;
  MeldCorrection(const Rules& trained, const Rules& played);

  // As `Evaluator::policy` and `Evaluator::value`, to their results.
  void add_to(std::span<const Moment> moments, float points_per_logit, std::span<Logits> logits) const;
  void add_to(std::span<const TracedState> worlds, std::span<float> margins) const;
  // For the player to act, from what they know.
  float margin(const Position& position) const;

 private:
  // What a hand can still hope for.
  struct Hopes {
    Cards unseen;
    Suit trump;
    int draws;          // that come in time for a declaration
    float declares;     // the chance that a meld in hand will be declared
    int concealed = 0;  // further cards in the hand that are among the unseen ones
  };

  float gain_of(Action action, const Position& position) const;
  float expected(const Hand& hand, const Hopes& hopes) const;

  Rules trained_;
  Rules played_;
  bool differ_ = false;
};

}  // namespace pinochle
