// Guided search with inference, playing for the match.
#include "agents/flat_searcher.hpp"

namespace pinochle::players {
namespace {

class Champion final : public FlatSearcher {
 public:
  Champion() {
    objective = Objective::kMatch;
    settings.iterations = 0;
    settings.ms = 50;
    settings.rollouts.policy = RolloutPolicy::kPolicy;
    settings.prior = true;
    settings.guidance = {.value = true, .horizon = 5};
    settings.worlds = {.enumerate = true, .inference = true, .recall = Inference::kRecall};
  }

  About about() const override { return {"champion", "the strongest agent that we have measured"}; }

 private:
  void add_own(Options& options) override { add_guidance(options); }
};

}  // namespace

std::unique_ptr<Player> make_champion() { return std::make_unique<Champion>(); }

}  // namespace pinochle::players
