// A tree search in the one true world.
#include "agents/tree_searcher.hpp"

namespace pinochle::players {
namespace {

class Oracle final : public TreeSearcher {
 public:
  Oracle() {
    settings.rollouts.policy = RolloutPolicy::kGreedy;
    solver = true;
  }

  About about() const override {
    return {"oracle", "CHEATS: a tree search that sees every card, as a yardstick"};
  }
  bool cheats() const override { return true; }

 private:
  void add_own(Options& options) override { add_tree(options, true); }
};

}  // namespace

std::unique_ptr<Player> make_oracle() { return std::make_unique<Oracle>(); }

}  // namespace pinochle::players
