// A batch of shared worlds for the parts that the lanes do not know: the networks, RAVE, and other selection
// rules. It is used as LaneWorlds is.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "agents/parts/search_team.hpp"
#include "agents/parts/thread_parts.hpp"

namespace pinochle {

class ScalarWorlds {
 public:
  // A rollout that learns does so as it goes, so only thread 0 may then play.
  ScalarWorlds(const Decision& decision, const SearchOptions& options, SearchTeam& team, Rng& rng);

  void take(std::span<const State> worlds) { worlds_ = worlds; }
  void play(int action, int first, std::span<Outcome> outcomes, std::uint64_t luck, int thread);
  std::pair<std::int64_t, int> size_below(int action) const;

 private:
  // The tree of one root action. Any thread may get it, so it has an evaluator of its own.
  struct Branch {
    Branch(const Decision& decision, const SearchOptions& options, const TracedGame& game);

    std::unique_ptr<Evaluator> evaluator;
    PriorStore priors;
    Stepwise<TracedGame, ChosenSelection> search;
  };

  const Decision& decision_;
  const SearchOptions& options_;
  TracedGame game_;
  std::span<const State> worlds_;
  std::vector<std::unique_ptr<ChosenRollout>> rollouts_;  // by thread
  std::array<std::unique_ptr<Branch>, kActions> branches_;
};

}  // namespace pinochle
