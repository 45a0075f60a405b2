// Single-observer ISMCTS, with every option that a tree can have.
#include "agents/tree_searcher.hpp"

namespace pinochle::players {
namespace {

class Ismcts final : public TreeSearcher {
 public:
  About about() const override {
    return {"ismcts", "single-observer ISMCTS; without options, the textbook baseline"};
  }

 private:
  bool is_single_observer() const override { return true; }

  void add_own(Options& options) override {
    add_tree(options, true);
    options.add("repeats", settings.rollouts.repeats, 1, 64,
                "random rollouts of each leaf, in vector lanes; wants a batch");
    add_guidance(options);
  }
};

}  // namespace

std::unique_ptr<Player> make_ismcts() { return std::make_unique<Ismcts>(); }

}  // namespace pinochle::players
