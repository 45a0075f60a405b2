// The parts that a search is made of. Each built-in search is one choice of them.
#pragma once

#include <cstdint>

#include "agents/decision.hpp"
#include "agents/parts/world_source.hpp"
#include "common/bandit.hpp"
#include "pinochle/search/stepwise.hpp"
#include "rollouts/guided_rollouts.hpp"

namespace pinochle {

enum class RootChoice : std::uint8_t { kSelect, kHalving, kGumbel };

struct SearchOptions {
  static constexpr int kAnyDepth = 0;

  int iterations = 10'000;
  double ms = 0;
  int threads = 1;
  WorldOptions worlds;

  RootChoice root = RootChoice::kSelect;
  int considered = 0;  // zero leaves it to the root rule
  bool prior = false;

  Selection selection = Selection::kUcb1;
  double exploration = 1;
  double rave = 0;
  int expand = 1;
  int depth = kAnyDepth;
  int playoff_expand = 0;  // above zero, the playoff gets a textbook tree with this `expand`
  int memory = 256;
  int batch = 1;

  RolloutOptions rollouts;
  Guidance guidance;

  // `champion`'s, without a budget.
  static SearchOptions strongest();

  bool uses_networks() const {
    return rollouts.policy == RolloutPolicy::kPolicy || prior || guidance.value || worlds.inference;
  }
  // Whether UCB1 and random or greedy rollouts are all that it needs.
  bool is_plain() const {
    return root == RootChoice::kSelect && selection == Selection::kUcb1 && rave == 0 && !prior &&
           !guidance.value && rollouts.policy <= RolloutPolicy::kGreedy;
  }
  // Throws std::invalid_argument for parts that do not go together.
  void check() const;
  // As they apply to one decision.
  SearchOptions at(const Decision& decision) const;

  // The memory of one of so many trees. With priors, those get as much again.
  std::size_t bytes_for_each(int trees) const {
    return (static_cast<std::size_t>(memory) << (prior ? 19 : 20)) / trees;
  }
  template <class Rule>
  TreeOptions<Rule> tree(Rule rule, int trees) const {
    return {rule, batch, bytes_for_each(trees), expand, depth == kAnyDepth ? Path::kLongest : depth, prior};
  }
};

}  // namespace pinochle
