// A small policy that learns to foresee one agent's actions.
#pragma once

#include <span>

#include "networks/weights.hpp"
#include "pinochle/deal.hpp"
#include "pinochle/search/budget.hpp"
#include "rollouts/opponent.hpp"

namespace pinochle {

struct Imitation {
  Weights weights;
  // These two are from deals that it did not learn from.
  OpponentType type;
  double foreseen = 0;  // the share of the choices that its likeliest action gets right
};

// The agent sat in `seats[i]` in `deals[i]`. One deal in five is held back, to say when to stop.
// Throws std::invalid_argument if they hold too few choices.
Imitation imitation_of(std::span<const Deal> deals, std::span<const int> seats, const Weights& start,
                       const Poll& poll = nullptr);

}  // namespace pinochle
