// What a player can expect of the stock phase: the melds to come, and the cards that the opponent conceals.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "pinochle/search/budget.hpp"
#include "pinochle/search/evaluator.hpp"
#include "pinochle/view.hpp"

namespace pinochle {

struct MeldOutlook {
  Action meld = Action::kDix;
  Cards lacking;
  double drawn = 0;     // the chance to get those cards while a meld is still possible
  double declared = 0;  // the chance to declare it, when the policy network plays both sides
};

struct Outlook {
  std::vector<MeldOutlook> melds;
  std::array<double, kFaces> concealed{};  // the chance that the opponent conceals at least one copy
};

// For the player to act, in the stock phase. Throws std::invalid_argument otherwise.
// With `infer` the worlds come as they do for `champion`, or from the belief network alone in a typed
// position. Else they come uniformly.
Outlook outlook(const View& view, const Model& model, bool infer, int worlds, std::uint64_t seed,
                const Poll& poll = nullptr);

}  // namespace pinochle
