// A tree search in the one true world.
#include "agents/searcher.hpp"

namespace pinochle::players {
namespace {

class Oracle final : public Searcher {
 public:
  Oracle() {
    settings.rollouts.policy = RolloutPolicy::kGreedy;
    solver = true;
  }

  About about() const override {
    return {"oracle", "CHEATS: a tree search that sees every card, as a yardstick", textbook_behaviour()};
  }
  bool cheats() const override { return true; }

 private:
  void add_own(Options& options) override {
    add_selection(options);
    add_batch(options);
  }
};

}  // namespace

std::unique_ptr<Player> make_oracle() { return std::make_unique<Oracle>(); }

}  // namespace pinochle::players
