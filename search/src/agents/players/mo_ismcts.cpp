// Multiple-observer ISMCTS.
#include "pinochle/search/mo_ismcts.hpp"

#include "agents/tree_searcher.hpp"

namespace pinochle::players {
namespace {

class MoIsmcts final : public TreeSearcher {
 public:
  About about() const override { return {"mo-ismcts", "ISMCTS with a tree for each player"}; }

 private:
  void add_own(Options& options) override { add_tree(options, false); }

  SearchResult grow(const Decision& decision, Workplace& place, const Budget& budget,
                    Rng& rng) const override {
    return with_parts(decision, place, budget.poll,
                      [&](const auto& game, auto world_of, auto& rollouts, const auto& options) {
                        return mo_ismcts(
                            game, [&](Rng& luck) { return world_of(place.source(luck)); }, rollouts, budget,
                            rng, options);
                      });
  }
};

}  // namespace

std::unique_ptr<Player> make_mo_ismcts() { return std::make_unique<MoIsmcts>(); }

}  // namespace pinochle::players
