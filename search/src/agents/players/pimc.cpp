// Perfect-information Monte Carlo, where the information is perfect: in the playoff.
#include "agents/flat_searcher.hpp"

namespace pinochle::players {
namespace {

class Pimc final : public FlatSearcher {
 public:
  Pimc() {
    settings.iterations = 200;
    settings.rollouts.solve = true;
  }

  About about() const override { return {"pimc", "flat search with each rollout's playoff solved exactly"}; }
};

}  // namespace

std::unique_ptr<Player> make_pimc() { return std::make_unique<Pimc>(); }

}  // namespace pinochle::players
