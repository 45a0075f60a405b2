// Rapid action value estimation (Gelly and Silver 2007): an action that a player takes soon after a node
// counts there as if it had been taken first.
#pragma once

#include <cmath>
#include <cstdint>

#include "pinochle/search/selection.hpp"

namespace pinochle {

// UCB1, with each mean blended with the action's all-moves-as-first mean. "Soon" is the rest of the descent
// and the rollout's `Outcome::opening`, since in a card game every card is played in the end.
struct Rave {
  float exploration = 0.7F;
  float equivalence = 100;  // the visits at which both means weigh the same

  static bool keeps_notes() { return true; }

  Pick choose(Tree& tree, std::uint32_t parent, std::uint64_t legal, Rng& rng) const {
    struct Blend {
      const Rave& rule;
      const Tree& tree;
      std::uint32_t parent;

      float score(int action, const Node& node) const {
        const Notes& notes = tree.notes(tree[parent].child(action));
        const float share =
            std::sqrt(rule.equivalence / (3 * static_cast<float>(node.visits) + rule.equivalence));
        const float shift = node.results == 0 ? 0 : share * (notes.amaf_mean - node.mean);
        return Ucb1{rule.exploration}.score(action, node) + shift;
      }
    };
    return {.action = select_action(tree, parent, 0, legal, Blend{*this, tree, parent}, rng), .legal = legal};
  }

  static void learn(Tree& tree, std::uint32_t parent, const Pick& pick, float reward) {
    for (const int action : BitsOf(pick.taken & pick.legal & tree[parent].keys)) {
      Notes& notes = tree.notes(tree[parent].child(action));
      notes.amaf_mean += (reward - notes.amaf_mean) / static_cast<float>(++notes.amaf_results);
    }
  }
};

static_assert(LearningRule<Rave>);

}  // namespace pinochle
