#include "rollouts/guided_rollouts.hpp"

#include "rollouts/playout.hpp"
#include "rollouts/traced_game.hpp"
#include "solver/endgame.hpp"

namespace pinochle {

GuidedRollouts::GuidedRollouts(Rollouts plain, const Guidance& guidance, Evaluator& evaluator)
    : plain_(std::move(plain)), guidance_(guidance), evaluator_(evaluator) {
  if (plain_.options().policy == RolloutPolicy::kPolicy)
    policy_.emplace(evaluator, plain_.game().rules(), guidance.opponent);
}

Outcome GuidedRollouts::operator()(TracedState& world, Rng& rng) {
  Outcome outcome;
  (*this)({&world, 1}, {&outcome, 1}, rng);
  return outcome;
}

void GuidedRollouts::operator()(std::span<TracedState> worlds, std::span<Outcome> outcomes, Rng& rng) {
  // Near estimates are steadier and far ones truer, so they are averaged as in TD(lambda). The large critic's
  // targets have the same lambda.
  constexpr float kLambda = 0.75F;
  int latest = 0;
  for (const TracedState& world : worlds) latest = std::max<int>(latest, world.state.table.trick);
  int trick = guidance_.paired_from.value_or(latest);
  const bool blends = guidance_.value && guidance_.horizon < kStockTricks;
  const int last = blends ? trick + guidance_.horizon : kStockTricks;
  // The moves are counted by how much each trail grows.
  for (std::size_t i = 0; i < worlds.size(); ++i) outcomes[i] = {0, -worlds[i].trail.size()};
  float left = 1;
  // The playoff network knows the end of the last stock trick better than the value network.
  for (; trick < std::min(last, kStockTricks - 1); ++trick) {
    advance(worlds, trick, rng);
    if (!blends) continue;
    evaluate(worlds, left * (1 - kLambda), outcomes, rng);
    left *= kLambda;
  }
  advance(worlds, trick < kStockTricks - 1 ? trick : kStockTricks, rng);
  evaluate(worlds, left, outcomes, rng);
  for (std::size_t i = 0; i < worlds.size(); ++i) outcomes[i].moves += worlds[i].trail.size();
}

// The policy stops when trick `until` has been won, where the value network is at its best.
void GuidedRollouts::advance(std::span<TracedState> worlds, int until, Rng& rng) {
  const Rules& rules = plain_.game().rules();
  lengths_.clear();
  for (const TracedState& world : worlds) lengths_.push_back(world.trail.size());
  if (policy_) {
    (*policy_)(worlds, until);
  } else if (plain_.options().uses_chance()) {
    for (TracedState& world : worlds) {
      list_random_actions(world.state, rules, rng, until, actions_);
      for (const Action action : actions_) world.apply(action, rules);
    }
  } else {
    for (TracedState& world : worlds) {
      while (!world.state.is_over() && world.state.table.trick < until)
        world.apply(plain_.greedy().act(world.moment().position), rules);
    }
  }
  // A world that has not moved was paired when it arrived.
  for (std::size_t i = 0; i < worlds.size() && guidance_.paired_from; ++i) {
    if (worlds[i].trail.size() > lengths_[i]) pair_draws(worlds[i].state);
  }
}

// Adds `share` of each world's estimated reward. Where no network can value it, it is played out or solved.
void GuidedRollouts::evaluate(std::span<TracedState> worlds, float share, std::span<Outcome> outcomes,
                              Rng& rng) {
  margins_.resize(worlds.size());
  evaluator_.value(worlds, margins_);
  for (std::size_t i = 0; i < worlds.size(); ++i) {
    State& state = worlds[i].state;
    const bool estimated = !state.table.in_playoff() ||
                           (guidance_.value && !plain_.options().solve && starts_playoff(state.table));
    if (!estimated && !plain_.options().solve) outcomes[i].moves += plain_.play(state, rng, kTricks);
    outcomes[i].reward +=
        share * (estimated && !state.is_over() ? plain_.game().estimate(state.table, margins_[i])
                                               : plain_.finish(state, margins_[i]));
  }
}

}  // namespace pinochle
