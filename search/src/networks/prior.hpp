// A selection rule that starts from the policy network's choice.
#pragma once

#include <cmath>
#include <vector>

#include "common/bandit.hpp"
#include "networks/choice.hpp"

namespace pinochle {

// The policy's chances at the moments that a tree passes through. Each descent has to wait for the last,
// so they cannot be asked for together. But the searcher's own moments come up again and again.
class PriorCache {
 public:
  PriorCache(Evaluator& evaluator, const Rules& rules) : evaluator_(evaluator), rules_(rules) {}

  const Rules& rules() const { return rules_; }

  const Chances& chances(const TracedState& world, Actions legal) {
    const Moment moment = world.moment();
    const std::uint64_t key = moment.position.own.held.bits() ^ world.gone.bits() << 4 ^ world.trail.size();
    Entry& entry = entries_[Rng(key).next() % entries_.size()];
    if (entry.position != moment.position || entry.trail != world.trail)
      entry = {moment.position, world.trail, softmax(logits_at(evaluator_, moment), legal)};
    return entry.chances;
  }

 private:
  struct Entry {
    Position position;
    Trail trail;
    Chances chances;
  };

  Evaluator& evaluator_;
  const Rules& rules_;
  std::vector<Entry> entries_ = std::vector<Entry>(128);
};

// PUCT (Silver et al. 2017), with availability in place of the parent's visits. The chances come from what
// the player to act can see in the world at hand, so they differ from one visit to the next.
class PolicyPrior {
 public:
  struct InWorld {
    Chances chances;
    float exploration;
    Actions legal;

    float score(int action, const Node& node) const {
      const float visits = 1 + static_cast<float>(node.visits);
      return node.mean +
             exploration * chances[action] * std::sqrt(static_cast<float>(node.availability)) / visits;
    }
    // An action joins the tree as often as the policy would choose it.
    Choice first_try(std::uint64_t untried, Rng& rng) const {
      const int action = id_of(draw_action(chances, legal, rng));
      if ((untried >> action & 1) == 0) return {std::countr_zero(untried)};
      return {action, std::numeric_limits<float>::infinity()};
    }
  };

  PolicyPrior(PriorCache& cache, float exploration) : cache_(&cache), exploration_(exploration) {}

  InWorld at(const TracedState& world) const {
    // Keeps every action within the search's reach.
    constexpr float kEvenShare = 0.05F;
    const Actions legal = world.state.legal(cache_->rules());
    const bool asks = !world.state.table.in_playoff() && count_bits(legal) > 1;
    Chances chances = asks ? cache_->chances(world, legal) : Chances{};
    const float uniform = 1 / static_cast<float>(count_bits(legal));
    for (const int id : BitsOf(legal))
      chances[id] = asks ? std::lerp(chances[id], uniform, kEvenShare) : uniform;
    return {chances, kPuctScale * exploration_, legal};
  }

 private:
  PriorCache* cache_;
  float exploration_;
};

}  // namespace pinochle
