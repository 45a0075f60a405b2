// Determinized UCT.
#include "pinochle/search/det_uct.hpp"

#include "agents/searcher.hpp"

namespace pinochle::players {
namespace {

class DetUct final : public Searcher {
 public:
  DetUct() { settings.worlds.enumerate = true; }

  About about() const override {
    return {"det-uct", "a UCT tree for each sampled world", textbook_behaviour()};
  }

 private:
  template <class AnyState>
  struct Weighted {
    AnyState state;
    double weight;
  };

  bool is_single_observer() const override { return false; }

  void add_own(Options& options) override {
    add_selection(options);
    add_batch(options);
    options.add("worlds", worlds_, 1, 1000, "how many trees share the budget");
  }

  SearchResult grow(const Decision& decision, const SearchOptions& options, ThreadParts& parts,
                    const Budget& budget, Rng& rng) const override {
    return with_parts(decision, options, parts,
                      [&](const auto& game, auto world_of, auto& rollouts, const auto& tree) {
                        std::vector<Weighted<decltype(world_of(State()))>> worlds;
                        for (const WeightedWorld& world : parts.source.take(worlds_, rng))
                          worlds.push_back({world_of(world.state), world.weight});
                        return det_uct(game, worlds, rollouts, budget, rng, tree);
                      });
  }

  int worlds_ = 20;
};

}  // namespace

std::unique_ptr<Player> make_det_uct() { return std::make_unique<DetUct>(); }

}  // namespace pinochle::players
