// A root rule's rounds, a leaf at a time, for a caller who gives the results later.
#pragma once

#include <memory>
#include <vector>

#include "pinochle/search/root.hpp"

namespace pinochle {

// All of a round's actions meet one world, and then the next. Only the first world may overrun the budget.
class OpenRounds {
 public:
  OpenRounds(std::unique_ptr<RootRule> rule, std::uint64_t actions, int iterations);

  // How many leaves can be taken before their results are needed. With none waiting, zero ends the search.
  int ready() const { return ready_; }
  bool needs_world() const { return untried_ == 0; }
  // The next leaf's root action.
  int take();
  // The searcher's rewards, in the order of the leaves.
  void add(float reward);
  SearchResult result() const;

 private:
  void start_round();

  std::unique_ptr<RootRule> rule_;
  Comparison found_;
  Budget budget_;
  std::uint64_t actions_ = 0;  // of this round
  std::uint64_t untried_ = 0;  // in this world
  int ready_ = 0;
  int unfinished_ = 0;          // worlds of this round
  std::vector<float> rewards_;  // in the first of those
};

}  // namespace pinochle
