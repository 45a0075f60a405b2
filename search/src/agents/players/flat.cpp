// Flat Monte Carlo.
#include "agents/searcher.hpp"

namespace pinochle::players {
namespace {

class Flat final : public Searcher {
 public:
  Flat() {
    settings.root = RootChoice::kHalving;
    settings.depth = 1;
    settings.rollouts.policy = RolloutPolicy::kGreedy;
    settings.worlds.enumerate = true;
    solver = true;
  }

  About about() const override {
    return {"flat", "halving over greedy rollouts in shared worlds, without a tree", 2};
  }

 private:
  void add_own(Options& options) override {
    add_root(options);
    add_networks(options);
  }
};

}  // namespace

std::unique_ptr<Player> make_flat() { return std::make_unique<Flat>(); }

}  // namespace pinochle::players
