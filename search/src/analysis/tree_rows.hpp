// A search tree as a table.
#pragma once

#include <cstdint>
#include <vector>

#include "common/bandit.hpp"
#include "pinochle/search/pinochle_game.hpp"
#include "pinochle/view.hpp"

namespace pinochle {

struct TreeRow {
  int parent;
  int action;
  int player;  // who took the action; at the root, the searcher
  std::int64_t visits;
  std::int64_t availability;
  double mean;  // for that player, as an Analysis would show it
  double prior;
};

// Breadth first, from the root, which has had `own_visits` that went no further.
std::vector<TreeRow> rows_of(const Tree& tree, const PriorStore& priors, const View& view,
                             const PinochleGame& game, std::int64_t own_visits);

}  // namespace pinochle
