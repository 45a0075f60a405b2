// ISMCTS on a Pinochle view, driven from outside: what Python's `Search` is made of.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "analysis/leaves.hpp"
#include "analysis/tree_rows.hpp"
#include "pinochle/search/agent.hpp"

namespace pinochle {

// Whatever throws std::invalid_argument has changed nothing.
class OpenSearch {
 public:
  // Worlds of the caller's own, with a weight for each or none at all.
  struct Worlds {
    std::vector<Deal> deals;
    std::vector<double> weights;
  };

  // `agent` is an `ismcts`, whose options and seed it takes.
  OpenSearch(const View& view, const Agent& agent, const Worlds& worlds, ScoreFunction score,
             const Poll& poll);
  OpenSearch(const OpenSearch&) = delete;
  OpenSearch& operator=(const OpenSearch&) = delete;
  ~OpenSearch();

  std::shared_ptr<const Leaves> select(int count);
  // A margin to come for each leaf's player, and a row of priors for each or none at all.
  void back_up(std::span<const float> margins, std::span<const float> priors, std::int64_t moves);
  // Goes on from a later view of the same deal.
  void follow(const View& view, const Worlds& worlds, const Poll& poll);

  bool uses_priors() const;
  std::uint64_t next_seed();
  Analysis analysis() const;
  std::vector<TreeRow> tree() const;

 private:
  struct Root;
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace pinochle
