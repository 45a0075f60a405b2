#include "common/carried.hpp"

#include <algorithm>

namespace pinochle {

bool goes_on_from(const View& now, const View& then) {
  return !now.is_typed() && !then.is_typed() && now.rules == then.rules && now.dealt == then.dealt &&
         now.turned == then.turned && now.start_scores == then.start_scores &&
         now.position.table.dealer == then.position.table.dealer &&
         now.history.size() > then.history.size() &&
         std::equal(then.history.begin(), then.history.end(), now.history.begin()) &&
         std::equal(then.draws.begin(), then.draws.begin() + then.draw_count(), now.draws.begin());
}

}  // namespace pinochle
