// `ismcts` with UCB1 and random rollouts, in a Forest, for points, with the game played in vector lanes from
// the root on. Each gives the very result of the general search, and tests hold them to it.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "pinochle/search/budget.hpp"
#include "pinochle/search/pinochle_game.hpp"
#include "pinochle/search/result.hpp"
#include "pinochle/search/selection.hpp"

namespace pinochle {

// Searches that share the lanes should come in so many, and gain nothing with fewer than so many.
inline constexpr int kMostRoots = 16;
inline constexpr int kFewestRoots = 4;

struct Root {
  Position position;  // with the scores that the game counts
  Rng rng;
};

// A search from each root, each with a lane and a tree of its own, and one leaf at a time.
std::vector<SearchResult> search_roots(const PinochleGame& game, std::span<const Root> roots, Ucb1 rule,
                                       int iterations, const Poll& poll);

// One search, with a lane for each leaf of a batch. Gives nothing where it cannot promise the same result.
std::optional<SearchResult> search_in_batches(const PinochleGame& game, const Root& root, Ucb1 rule,
                                              int batch, const Budget& budget);

}  // namespace pinochle
