// Multiple-observer ISMCTS.
#include "pinochle/search/mo_ismcts.hpp"

#include "agents/searcher.hpp"

namespace pinochle::players {
namespace {

class MoIsmcts final : public Searcher {
 public:
  About about() const override {
    return {"mo-ismcts", "ISMCTS with a tree for each player", textbook_behaviour()};
  }

 private:
  bool is_single_observer() const override { return false; }

  void add_own(Options& options) override { add_selection(options); }

  SearchResult grow(const Decision& decision, const SearchOptions& options, ThreadParts& parts,
                    const Budget& budget, Rng& rng) const override {
    return with_parts(
        decision, options, parts, [&](const auto& game, auto world_of, auto& rollouts, const auto& tree) {
          return mo_ismcts(
              game, [&](Rng& luck) { return world_of(parts.source(luck)); }, rollouts, budget, rng, tree);
        });
  }
};

}  // namespace

std::unique_ptr<Player> make_mo_ismcts() { return std::make_unique<MoIsmcts>(); }

}  // namespace pinochle::players
