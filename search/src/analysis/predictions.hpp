// What the networks make of players' views, and the whole deals that may lie behind one.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "networks/weights.hpp"
#include "pinochle/deal.hpp"
#include "pinochle/search/budget.hpp"

namespace pinochle {

// Each fills a row for each view, by the large networks if there are any, and in the playoff by the solver.
// They throw std::invalid_argument for a view of a player who is not to act.

// The chance of each action.
void predict_actions(const Weights& weights, std::span<const View> views, std::span<float> rows,
                     const Poll& poll);
// The margin still to come.
void predict_margins(const Weights& weights, std::span<const View> views, std::span<float> margins,
                     const Poll& poll);
// The chance that the opponent conceals each card.
void predict_concealed(const Weights& weights, std::span<const View> views, std::span<float> rows,
                       const Poll& poll);

// Deals that give this view: uniformly, or with a model by what the opponent's play says of their hand.
std::vector<Deal> deals_behind(const View& view, int count, std::uint64_t seed, const Model* model,
                               const Poll& poll);

}  // namespace pinochle
