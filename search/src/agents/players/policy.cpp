// The quick policy, which rollouts use too.
#include "agents/policy_player.hpp"

namespace pinochle::players {
namespace {

class Policy final : public PolicyPlayer {
 public:
  About about() const override {
    return {"policy", "the small network alone, and the solver in the playoff", 2};
  }
};

}  // namespace

std::unique_ptr<Player> make_policy() { return std::make_unique<Policy>(); }

}  // namespace pinochle::players
