// Spares the small networks the questions that they have already answered in one search. Late in the stock
// phase, rollouts and particles keep coming back to the same positions.
#pragma once

#include <memory>

#include "pinochle/search/evaluator.hpp"

namespace pinochle {

// The evaluator's policy and value must depend on the cards and the turn alone, as the small networks' do.
std::shared_ptr<Evaluator> remembering(std::shared_ptr<Evaluator> evaluator);

}  // namespace pinochle
