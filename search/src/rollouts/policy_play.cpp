#include "rollouts/policy_play.hpp"

namespace pinochle {
namespace {

bool has_stopped(const Table& table, int until) {
  return table.is_over() || table.in_playoff() || (table.trick >= until && table.phase == Phase::kMeld);
}

}  // namespace

void PolicyPlay::operator()(std::span<TracedState> worlds, int until) {
  do {
    moments_.clear();
    waiting_.clear();
    theirs_.clear();
    for (TracedState& world : worlds) {
      const State& state = world.state;
      if (!has_stopped(state.table, until) && state.legal(rules_) == bit_of(Action::kPass))
        world.apply(Action::kPass, rules_);
      if (has_stopped(state.table, until)) continue;
      if (opponent_ != nullptr && opponent_->plays(state.player())) {
        theirs_.push_back(&world);
      } else {
        moments_.push_back(world.moment());
        waiting_.push_back(&world);
      }
    }
    if (!theirs_.empty()) opponent_->act(theirs_, rules_);
    if (logits_.size() < moments_.size()) logits_.resize(moments_.size());
    if (!moments_.empty()) evaluator_.policy(moments_, std::span(logits_).first(moments_.size()));
    decisions_ += std::ssize(moments_);
    for (std::size_t i = 0; i < waiting_.size(); ++i)
      waiting_[i]->apply(likeliest(logits_[i], waiting_[i]->state.legal(rules_)), rules_);
  } while (!waiting_.empty() || !theirs_.empty());
}

}  // namespace pinochle
