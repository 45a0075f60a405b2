#include "card_points.hpp"

#include <algorithm>
#include <bitset>
#include <climits>
#include <cstdlib>
#include <tuple>
#include <vector>

#include "meld_text.hpp"

namespace pinochle {

int likely_card_points(const Position& position, const Rules& rules, std::array<int, 2> most) {
  const Table& table = position.table;
  const Cards finished = position.gone - Cards(table.phase == Phase::kReply ? table.led.bit() : 0, 0);
  const int total = rules.points(finished);
  const int tricks = finished.size() / 2;
  // By a number of cards: the points that so many can hold.
  std::vector<std::bitset<kDeckSize * kMaxCardPoints + 1>> sums(finished.size() + 1);
  sums[0].set(0);
  finished.for_each([&](Card card) {
    for (int count = finished.size(); count > 0; --count)
      sums[count] |= sums[count - 1] << rules.points(card);
  });
  const bool leads = table.leader() == position.seat;
  const int own_least = std::max(fewest_declarations(position.own, table.trump), leads ? 1 : 0);
  const int other_least = std::max(fewest_declarations(position.other, table.trump), leads ? 0 : 1);
  std::tuple best = {INT_MAX, 0, 0, 0};
  for (int won = 0; won <= tricks; ++won) {
    const int lacking = std::max(own_least - won, 0) + std::max(other_least - (tricks - won), 0);
    for (int points = 0; points <= total; ++points) {
      if (!sums[std::size_t{2} * won][points]) continue;
      const int excess = std::max(points - most[0], 0) + std::max(total - points - most[1], 0);
      best = std::min(best, {excess, lacking, std::abs(2 * points - total), points});
    }
  }
  return std::get<3>(best);
}

}  // namespace pinochle
