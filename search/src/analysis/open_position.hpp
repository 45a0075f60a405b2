// One position that a caller searches, and where its worlds come from.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "agents/deal_memory.hpp"
#include "agents/search_options.hpp"
#include "analysis/leaves.hpp"

namespace pinochle {

// Worlds of the caller's own, with a weight for each or none at all.
struct GivenWorlds {
  std::vector<Deal> deals;
  std::vector<double> weights;
};

// What all the roots of a caller's search share.
struct OpenPlan {
  SearchOptions options;  // without `iterations`, there is no budget
  Objective objective = Objective::kPoints;
  std::shared_ptr<const Model> model;
  std::uint64_t seed = 0;
  ScoreFunction score = nullptr;

  // Whether the tree's nodes keep priors.
  bool has_priors() const {
    return options.prior || options.selection == Selection::kPuct || score != nullptr;
  }
};

class OpenPosition {
 public:
  // Throws std::invalid_argument out of turn, or for worlds that do not fit. `plan` and `networks` must
  // outlive it.
  OpenPosition(const View& view, const GivenWorlds& given, const OpenPlan& plan, Evaluator* networks,
               const Poll& poll);
  OpenPosition(const OpenPosition&) = delete;
  OpenPosition& operator=(const OpenPosition&) = delete;

  // Each puts a world in place, and says which of the caller's it is and what luck it has.
  void sample(TracedState& world, Leaves::Source& source);
  // An action's first visit to a world has the same luck as any other's first, and so on.
  void take_given(TracedState& world, Leaves::Source& source);

  int given_worlds() const { return is_given_ ? static_cast<int>(list_.size()) : 0; }
  const Decision& decision() const { return decision_; }
  const std::shared_ptr<const Origin>& origin() const { return origin_; }
  Evaluator& evaluator() const { return *evaluator_; }
  Rng& rng() { return rng_; }

 private:
  Poll never_stop_;
  std::shared_ptr<const Origin> origin_;
  DealMemory memory_;
  Turn turn_;
  Decision decision_;
  Rng rng_;
  Evaluator* evaluator_;
  bool is_given_;
  bool some_are_ruled_out_;
  std::vector<WeightedWorld> list_;
  WorldSource source_;
  std::vector<std::uint32_t> visits_;  // by given world and legal action
};

}  // namespace pinochle
