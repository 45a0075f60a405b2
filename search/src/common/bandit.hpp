// The selection rules that an option or a user's function chooses at run time.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "pinochle/action.hpp"
#include "pinochle/search/selection.hpp"

namespace pinochle {

enum class Selection : std::uint8_t { kUcb1, kUcb1Tuned, kPuct, kExp3, kRegretMatching };

// A user's rule: the best score is followed. The mean and the variance are in points. The logarithm
// comes from UCB1's table, as taking it would be most of a rule's time.
using ScoreFunction = double (*)(double mean, double visits, double availability, double log_availability,
                                 double prior, double variance);

// By action. Negative for one that was not legal when they were given, and that gets an even share.
using Priors = std::array<float, kActions>;

// The priors of a tree's nodes, which `Notes::priors` counts in, from 1.
class PriorStore {
 public:
  explicit PriorStore(std::size_t most_bytes) : room_(most_bytes / sizeof(Priors)) {}

  // Null if the node has none.
  const Priors* of(const Tree& tree, std::uint32_t node) const {
    const std::uint32_t place = tree.has_notes() ? tree.notes(node).priors : 0;
    return place == 0 ? nullptr : &priors_[place - 1];
  }
  // Scales the chances over the legal actions. Once the store is full, only the root's are kept.
  void keep(Tree& tree, std::uint32_t node, std::span<const float> chances, Actions legal);
  // After `Tree::keep_only`.
  void forget_unused(Tree& tree);

 private:
  std::size_t room_;
  std::vector<Priors> priors_;
};

struct Bandit {
  Selection kind = Selection::kUcb1;
  float exploration = 1;
  ScoreFunction score = nullptr;  // replaces the kind's own, if that is UCB1 or PUCT
  const PriorStore* priors = nullptr;

  bool keeps_notes() const { return kind != Selection::kUcb1 || score != nullptr; }
  Pick choose(Tree& tree, std::uint32_t parent, std::uint64_t legal, Rng& rng) const;
  void learn(Tree& tree, std::uint32_t parent, const Pick& pick, float reward) const;
};

static_assert(LearningRule<Bandit>);

}  // namespace pinochle
