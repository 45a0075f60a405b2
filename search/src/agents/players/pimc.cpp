// Perfect-information Monte Carlo, where the information is perfect: in the playoff.
#include "agents/searcher.hpp"

namespace pinochle::players {
namespace {

class Pimc final : public Searcher {
 public:
  Pimc() {
    settings.iterations = 200;
    settings.root = RootChoice::kHalving;
    settings.depth = 1;
    settings.rollouts.policy = RolloutPolicy::kGreedy;
    settings.worlds.enumerate = true;
    solver = true;
    settings.rollouts.solve = true;
  }

  About about() const override {
    return {"pimc", "flat search with each rollout's playoff solved exactly", 2};
  }
};

}  // namespace

std::unique_ptr<Player> make_pimc() { return std::make_unique<Pimc>(); }

}  // namespace pinochle::players
