// Single-observer ISMCTS, with every option that a tree can have.
#include "agents/searcher.hpp"

namespace pinochle::players {
namespace {

class Ismcts final : public Searcher {
 public:
  About about() const override {
    return {"ismcts", "single-observer ISMCTS; without options, the textbook baseline", textbook_behaviour()};
  }

 private:
  void add_own(Options& options) override {
    add_root(options);
    add_depth(options);
    add_selection(options);
    add_batch(options);
    options.add("repeats", settings.rollouts.repeats, 1, 64,
                "random rollouts of each leaf, in vector lanes; wants a batch");
    add_networks(options);
  }
};

}  // namespace

std::unique_ptr<Player> make_ismcts() { return std::make_unique<Ismcts>(); }

}  // namespace pinochle::players
