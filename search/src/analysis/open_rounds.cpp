#include "analysis/open_rounds.hpp"

#include <algorithm>
#include <bit>

namespace pinochle {

OpenRounds::OpenRounds(std::unique_ptr<RootRule> rule, std::uint64_t actions, int iterations)
    : rule_(std::move(rule)), found_(actions), budget_{iterations} {
  start_round();
}

void OpenRounds::start_round() {
  const Round round = rule_->next(found_, Timer(budget_));
  actions_ = round.actions;
  if (actions_ == 0) return;
  const int width = count_bits(actions_);
  const auto room = static_cast<int>((budget_.iterations - found_.iterations()) / width);
  unfinished_ =
      std::max(round.worlds > 0 ? std::min(round.worlds, room) : room, found_.iterations() == 0 ? 1 : 0);
  ready_ = unfinished_ * width;
}

int OpenRounds::take() {
  if (untried_ == 0) untried_ = actions_;
  const int action = std::countr_zero(untried_);
  untried_ &= untried_ - 1;
  --ready_;
  return action;
}

void OpenRounds::add(float reward) {
  rewards_.push_back(reward);
  if (std::ssize(rewards_) < count_bits(actions_)) return;
  found_.add(actions_, rewards_, std::array{1.0});
  rewards_.clear();
  if (--unfinished_ == 0) start_round();
}

SearchResult OpenRounds::result() const {
  SearchResult result = found_.result(rule_->best(found_));
  result.policy = rule_->policy(found_);
  return result;
}

}  // namespace pinochle
