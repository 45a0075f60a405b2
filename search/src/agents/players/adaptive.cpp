// The strongest choice of parts that knows nothing of Pinochle but its rules.
#include "agents/searcher.hpp"

namespace pinochle::players {
namespace {

class Adaptive final : public Searcher {
 public:
  // Round values from the leading trials of `pinochle tune` at 5,000 iterations, against `greedy`.
  Adaptive() {
    settings.root = RootChoice::kHalving;
    settings.rollouts.policy = RolloutPolicy::kEpic;
    settings.rollouts.epsilon = 0.27;
    settings.expand = 450;
    settings.playoff_expand = 8;
    settings.exploration = 0.8;
  }

  About about() const override {
    return {"adaptive", "ISMCTS with sequential halving and rollouts that learn; it knows only the rules"};
  }

 private:
  void add_own(Options& options) override {
    add_root(options);
    add_depth(options);
    add_selection(options);
  }
};

}  // namespace

std::unique_ptr<Player> make_adaptive() { return std::make_unique<Adaptive>(); }

}  // namespace pinochle::players
