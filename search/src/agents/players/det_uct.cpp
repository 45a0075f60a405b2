// Determinized UCT.
#include "pinochle/search/det_uct.hpp"

#include "agents/tree_searcher.hpp"

namespace pinochle::players {
namespace {

class DetUct final : public TreeSearcher {
 public:
  DetUct() { settings.worlds.enumerate = true; }

  About about() const override { return {"det-uct", "a UCT tree for each sampled world"}; }

 private:
  template <class AnyState>
  struct Weighted {
    AnyState state;
    double weight;
  };

  void add_own(Options& options) override {
    add_tree(options, true);
    options.add("worlds", worlds_, 1, 1000, "how many trees share the budget");
  }

  SearchResult grow(const Decision& decision, Workplace& place, const Budget& budget,
                    Rng& rng) const override {
    return with_parts(decision, place, budget.poll,
                      [&](const auto& game, auto world_of, auto& rollouts, const auto& options) {
                        std::vector<Weighted<decltype(world_of(State()))>> worlds;
                        for (const WeightedWorld& world : place.source.take(worlds_, rng))
                          worlds.push_back({world_of(world.state), world.weight});
                        return det_uct(game, worlds, rollouts, budget, rng, options);
                      });
  }

  int worlds_ = 20;
};

}  // namespace

std::unique_ptr<Player> make_det_uct() { return std::make_unique<DetUct>(); }

}  // namespace pinochle::players
