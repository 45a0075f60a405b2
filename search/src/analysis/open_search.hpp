// ISMCTS on many Pinochle views at once, driven from outside: what Python's `Search` is made of.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "analysis/open_position.hpp"
#include "analysis/tree_rows.hpp"
#include "pinochle/search/agent.hpp"

namespace pinochle {

// Whatever throws std::invalid_argument has changed nothing.
class OpenSearch {
 public:
  static constexpr int kMostRoots = 100'000;
  static constexpr int kMostLeaves = 4'000'000;

  // A leaf of the caller's choosing. Its action and its world may each be left to the search.
  struct Forced {
    std::span<const std::int64_t> roots;
    std::span<const std::int64_t> actions;  // or none
    std::span<const std::int64_t> worlds;   // or none
  };

  // `agent` is an `ismcts`, whose options and seed it takes. There are worlds for each view or none at all.
  // Under `root=select` the agent's iterations count only if it `has_budget`.
  OpenSearch(std::span<const View> views, std::span<const GivenWorlds> worlds, const Agent& agent,
             bool has_budget, ScoreFunction score, const Poll& poll);
  OpenSearch(const OpenSearch&) = delete;
  OpenSearch& operator=(const OpenSearch&) = delete;
  ~OpenSearch();

  // Up to `count` leaves for each root. If `poll` throws, those chosen so far wait for their backup.
  void select(int count, const Poll& poll);
  void select(const Forced& forced, const Poll& poll);
  // Null unless they wait for their backup.
  const std::shared_ptr<Leaves>& leaves() const;
  // A margin to come for each leaf's player, and a row of priors for each or none at all. It replaces each
  // margin by the leaf's result from its root, as an analysis has its `values_to_come`.
  void back_up(std::span<float> to_come, std::span<const float> priors, const Poll& poll);
  // Goes on from a later view of each deal.
  void follow(std::span<const View> views, std::span<const GivenWorlds> worlds, const Poll& poll);

  bool uses_priors() const;
  std::vector<Analysis> analyses(const Poll& poll) const;
  std::vector<TreeRow> tree(int root) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace pinochle
