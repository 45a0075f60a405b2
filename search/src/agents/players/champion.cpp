// Halving from the policy's prior, in inferred worlds, playing for the match.
#include "agents/searcher.hpp"

namespace pinochle::players {
namespace {

class Champion final : public Searcher {
 public:
  Champion() {
    objective = Objective::kMatch;
    settings = SearchOptions::strongest();
    deal_ms = 525;
    solver = true;
  }

  About about() const override { return {"champion", "the strongest agent that we have measured", 3}; }

 private:
  void add_own(Options& options) override {
    add_root(options);
    add_depth(options);
    add_networks(options);
  }
};

}  // namespace

std::unique_ptr<Player> make_champion() { return std::make_unique<Champion>(); }

}  // namespace pinochle::players
