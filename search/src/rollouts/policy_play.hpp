// Moves worlds on by the policy's likeliest actions. Each player sees their own moment alone.
#pragma once

#include <span>
#include <vector>

#include "rollouts/opponent.hpp"

namespace pinochle {

class PolicyPlay {
 public:
  // An `opponent` acts for its own seat instead.
  PolicyPlay(Evaluator& evaluator, const Rules& rules, Opponent* opponent = nullptr)
      : evaluator_(evaluator), rules_(rules), opponent_(opponent) {}

  // Until each deal is over, or the playoff is due, or a trick has just been won that is number `until`
  // (counted from 0) or later.
  void operator()(std::span<TracedState> worlds, int until);
  // How many the evaluator has been asked for.
  std::int64_t decisions() const { return decisions_; }

 private:
  Evaluator& evaluator_;
  const Rules& rules_;
  Opponent* opponent_;
  std::vector<Moment> moments_;
  std::vector<Logits> logits_;
  std::vector<TracedState*> waiting_;
  std::vector<TracedState*> theirs_;
  std::int64_t decisions_ = 0;
};

}  // namespace pinochle
