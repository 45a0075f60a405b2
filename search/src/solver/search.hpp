// The null-window search, a whole trick at a time.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "solver/floors.hpp"
#include "solver/layouts.hpp"

namespace pinochle::solver {

// The layouts between two tricks as the leader sees them, 16 bits each, trumps lowest.
using Position = std::uint64_t;

// On the leader's score.
struct Bounds {
  int lower;
  int upper;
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
  // What each player is sure to score: the leader in the lower half, the other in the upper.
  using Sure = std::uint32_t;
  struct Entry {
    Position key = ~Position{0};
    Sure sure = 0;
  };
  struct Trick;
  struct Lead;
  struct Leads;

  int test(Position position, Sure sure, int total, int need);
  int test_replies(const Lead& lead, int total, int need);
  bool list(Position position, Leads& leads) const;
  Sure recall(Position position, Sure otherwise) const;
  void remember(Position position, Sure sure);

  Layouts layouts_;
  FloorTable floors_;
  std::vector<Entry> table_;
  // A byte of each entry's hash. These stay in the cache, and spare the table nearly every look in vain.
  std::vector<std::uint8_t> tags_;
  std::uint64_t positions_ = 0;
};

}  // namespace pinochle::solver
