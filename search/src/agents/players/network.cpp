// The large policy, which sees the history, the rules and the score.
#include "agents/policy_player.hpp"

namespace pinochle::players {
namespace {

class LargePolicy final : public PolicyPlayer {
 public:
  About about() const override {
    return {"network", "the large network alone, and the solver in the playoff", 2};
  }
  bool uses_large_networks() const override { return true; }

 private:
  bool races() const override { return true; }
};

}  // namespace

std::unique_ptr<Player> make_network() { return std::make_unique<LargePolicy>(); }

}  // namespace pinochle::players
