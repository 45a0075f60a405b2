// Flat Monte Carlo.
#include "agents/flat_searcher.hpp"

namespace pinochle::players {
namespace {

class Flat final : public FlatSearcher {
 public:
  About about() const override { return {"flat", "rollouts of every action in shared worlds"}; }

 private:
  void add_own(Options& options) override { add_guidance(options); }
};

}  // namespace

std::unique_ptr<Player> make_flat() { return std::make_unique<Flat>(); }

}  // namespace pinochle::players
