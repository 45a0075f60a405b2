#include "agents/compared_worlds.hpp"

#include <algorithm>

namespace pinochle {

int ComparedWorlds::deal(int wanted, Rng& rng) {
  worlds_.clear();
  batched_ = 0;
  for (int i = 0; i < wanted; ++i) {
    if (const WeightedWorld* world = source_.next(!rollouts_.uses_chance(), rng)) worlds_.push_back(*world);
  }
  return static_cast<int>(worlds_.size());
}

int ComparedWorlds::add_played(int action) {
  for (const WeightedWorld& world : worlds_)
    played_.emplace_back(decision_.traced(world.state)).apply(action_with_id(action), decision_.game.rules());
  return rollouts_.first_trick(std::span(played_).last(worlds_.size()));
}

void ComparedWorlds::play(int action, std::span<Outcome> outcomes, Rng& rng) {
  const Actions own = Actions{1} << action;
  if ((batched_ & own) == 0) {
    played_.clear();
    batched_ = own;
    const int trick = add_played(action);
    // Random rollouts get the same luck for each action, which one batch could not give them.
    if (rollouts_.asks_evaluator() && !rollouts_.uses_chance()) {
      played_.clear();
      for (const int other : BitsOf(expected_ | own)) {
        if (add_played(other) == trick) {
          batched_ |= Actions{1} << other;
        } else {
          played_.resize(played_.size() - worlds_.size());
        }
      }
    }
    outcomes_.resize(played_.size());
    rollouts_(played_, outcomes_, rng);
  }
  std::copy_n(&outcomes_[count_bits(batched_ & (own - 1)) * worlds_.size()], worlds_.size(),
              outcomes.begin());
}

}  // namespace pinochle
