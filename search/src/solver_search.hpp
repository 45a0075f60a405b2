// The null-window search, a whole trick at a time.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "solver_floors.hpp"
#include "solver_layouts.hpp"

namespace pinochle::solver {

// The layouts between two tricks as the leader sees them, 16 bits each, trumps lowest.
using Position = std::uint64_t;

// On the leader's score.
struct Bounds {
  int lower = 0;
  int upper = 0;
};

class Search {
 public:
  explicit Search(const Rules& rules);

  Position position(Cards leader, Cards other, Suit trump);
  Bounds bounds(Position position) const;
  // A lower bound of at least `need` on the leader's score, or an upper bound below it.
  int test(Position position, int need);
  std::uint64_t positions() const { return positions_; }

 private:
  struct Entry {
    Position key = ~Position{0};
    std::int16_t lower = 0;
    std::int16_t upper = 0;
  };
  struct Trick;
  struct Tricks;
  void list(Position position, Tricks& tricks) const;
  Floors floors(Position position) const;

  Layouts layouts_;
  FloorTable floors_;
  std::vector<Entry> table_;
  std::uint64_t positions_ = 0;
};

}  // namespace pinochle::solver
