// Shares out a clock for the whole deal among one player's searches.
#pragma once

#include "pinochle/view.hpp"

namespace pinochle {

struct DealClock {
  double ms;  // for the deal
  bool searches_playoff;

  // What the clock shows at this decision, if each one before it took its share.
  double usually_left(const Table& table) const;
  // This decision's part of what is left.
  double share(const Table& table, double left) const;
};

}  // namespace pinochle
