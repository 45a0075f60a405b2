// How much of a deal's margin came from chance.
#pragma once

#include <array>
#include <cstdint>

#include "pinochle/deal.hpp"
#include "pinochle/search/evaluator.hpp"

namespace pinochle {

// For player 0, in points: over the draws so far, the value network's estimate after the cards that came,
// less its mean over all that could have come. Whatever the weights, its expectation is zero for players
// who cannot see the stock, so a margin less the luck has the same mean and, with good weights, less noise.
// The draws of the tricks before `first_trick` are left out.
double luck(const Deal& deal, const Model& model, int first_trick = 0);

// Who plays a seat in the rollouts that judge the luck. A poor likeness leaves more noise, and no bias.
struct StandIn {
  enum Kind : std::uint8_t {
    kPolicy,
    kGreedy,
    kRandom  // only for a player who does choose evenly, as that luck is taken out too
  };
  Kind kind = kPolicy;
  bool solves = true;  // the playoff; or else plays it greedily
};

// The same and more, as in AIVAT (Burch et al. 2018): rollouts correct the network, and the luck of a
// `shuffled` deck's first hands and of a random player's choices count too. It takes some forty times as
// long.
double whole_luck(const Deal& deal, const Model& model, const std::array<StandIn, 2>& stand_ins,
                  bool shuffled);

}  // namespace pinochle
