// The selection rules that an option or a user's function chooses at run time.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "pinochle/action.hpp"
#include "pinochle/search/selection.hpp"

namespace pinochle {

enum class Selection : std::uint8_t { kUcb1, kUcb1Tuned, kPuct, kExp3, kRegretMatching };

// Rewards spread by about 1, and a good prior needs more than that to be overruled.
inline constexpr float kPuctScale = 8;

// A user's rule: the best score is followed. The mean and the variance are in points. The logarithm
// comes from UCB1's table, as taking it would be most of a rule's time.
using ScoreFunction = double (*)(double mean, double visits, double availability, double log_availability,
                                 double prior, double variance);

// By action. Negative for one that was not legal when they were given, and that gets an even share.
using Priors = std::array<float, kActions>;

struct Bandit {
  Selection kind = Selection::kUcb1;
  float exploration = 1;
  ScoreFunction score = nullptr;                // replaces the kind's own, if that is UCB1 or PUCT
  const std::vector<Priors>* priors = nullptr;  // what `Notes::priors` counts in, from 1

  bool keeps_notes() const { return kind != Selection::kUcb1 || score != nullptr; }
  Pick choose(Tree& tree, std::uint32_t parent, std::uint64_t legal, Rng& rng) const;
  void learn(Tree& tree, std::uint32_t parent, const Pick& pick, float reward) const;
};

static_assert(LearningRule<Bandit>);

}  // namespace pinochle
