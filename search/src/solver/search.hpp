// The null-window search, a whole trick at a time.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "solver/floors.hpp"
#include "solver/layouts.hpp"

namespace pinochle::solver {

// The layouts between two tricks as the leader sees them, 16 bits each, trumps lowest.
using Position = std::uint64_t;

// On the leader's score. It has no defaults, so that a list of tricks costs nothing until it is filled.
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
  struct Entry {
    Position key = ~Position{0};
    std::int16_t lower = 0;
    std::int16_t upper = 0;
  };
  struct Trick;
  struct Tricks;
  struct Lead;

  int test(Position position, Bounds sure, int need);
  int test_replies(const Lead& lead, int need);
  Lead judge(std::span<Trick> replies, int need);
  void list(Position position, Tricks& tricks);
  Entry& slot_of(Position position);

  Layouts layouts_;
  FloorTable floors_;
  std::vector<Entry> table_;
  std::uint64_t positions_ = 0;
};

}  // namespace pinochle::solver
