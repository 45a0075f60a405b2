// The deals that the networks train on.
#pragma once

#include <optional>

#include "pinochle/deal.hpp"
#include "pinochle/random.hpp"

namespace pinochle {

// Half of the time the standard rules, and otherwise another preset or a variant of one.
Rules mixed_rules(Rng& rng);
// Now and then a hand starts with most of a double meld, as chance shows too few to learn from.
Deck training_deck(Rng& rng, int deals_per_double_meld);
// Most have a target that is out of reach. The rest start near the end of a match.
Deal training_deal(const std::optional<Rules>& rules, Rng& rng);

}  // namespace pinochle
