// The policy network's likeliest action, without search.
#include "agents/flat_searcher.hpp"

namespace pinochle::players {
namespace {

class Policy final : public BuiltInPlayer {
 public:
  Policy() { solver = true; }

  About about() const override {
    return {"policy", "the trained network alone, and the solver in the playoff"};
  }
  bool uses_networks() const override { return true; }

  Options options() override {
    Options all;
    add_solver(all);
    add_weights_and_habits(all);
    return all;
  }

 private:
  Action choose(const Turn& turn, Actions allowed) const override {
    const View& view = turn.view;
    if (view.position.table.in_playoff()) return greedy_action(view.position, view.rules);
    const Trail trail(view.history);
    return likeliest(logits_at(*thread_evaluator(turn.model, view.rules), {view.position, &trail}), allowed);
  }

  // Its own move, with what each action brings when it plays on for both sides.
  Verdict search(const Decision& decision) const override {
    constexpr int kWorlds = 128;
    const SearchOptions options{.iterations = kWorlds * count_bits(decision.view.legal()),
                                .worlds = {.enumerate = true},
                                .rollouts = {.policy = RolloutPolicy::kPolicy},
                                .guidance = {.value = true, .horizon = 5}};
    return {flat_search(decision, options).result, choose(decision.turn, decision.allowed)};
  }
};

}  // namespace

std::unique_ptr<Player> make_policy() { return std::make_unique<Policy>(); }

}  // namespace pinochle::players
