// Rules of thumb, which rollouts/greedy.hpp holds.
#include "rollouts/greedy.hpp"

#include "agents/built_in.hpp"

namespace pinochle::players {
namespace {

class RulesOfThumb final : public BuiltInPlayer {
 public:
  About about() const override { return {"greedy", "rules of thumb with tunable weights"}; }

  Options options() override {
    Options all;
    thumb_.add_to(all);
    add_solver(all);
    return all;
  }

 private:
  Action choose(const Turn& turn, Actions /*allowed*/) const override {
    return greedy_action(turn.view.position, turn.view.rules, thumb_);
  }

  GreedyWeights thumb_;
};

}  // namespace

std::unique_ptr<Player> make_greedy() { return std::make_unique<RulesOfThumb>(); }

}  // namespace pinochle::players
