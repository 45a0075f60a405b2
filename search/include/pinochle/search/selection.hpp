// How a search picks its way down a tree.
#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>

#include "pinochle/search/tree.hpp"

namespace pinochle {

// A selection rule has `float score(int action, const Node&)`, and the best score is followed.
// Actions not yet in the tree come first, in random order, unless the rule has
// `Choice first_try(std::uint64_t untried, Rng&)`. A rule that depends on the state has `at(state)`
// instead, which returns such a rule.
struct Choice {
  int action = 0;
  float score = -std::numeric_limits<float>::infinity();
};

// A rule that samples its action, or keeps Notes, does all the choosing itself. `choose` also counts each
// legal child's availability. `learn` gets the reward of the player who chose, before the child records it.
// A rule that depends on the state takes it after the parent, in a `choose` that is called instead.
struct Pick {
  int action = 0;
  float chance = 1;  // with which it was picked
  std::uint64_t legal = 0;
  float baseline = 0;  // the reward that was expected
  // For `learn`: this action, and those that its player took in the rest of the descent and in the rollout's
  // opening.
  std::uint64_t taken = 0;
};

template <class Rule>
concept LearningRule = requires(const Rule& rule, Tree& tree, std::uint32_t parent, std::uint64_t legal,
                                Rng& rng, const Pick& pick, float reward) {
  { rule.keeps_notes() } -> std::convertible_to<bool>;
  { rule.choose(tree, parent, legal, rng) } -> std::convertible_to<Pick>;
  rule.learn(tree, parent, pick, reward);
};

namespace detail {

// sqrt(ln n), looked up by the top half of float(n). That is exact up to 256, and within 0.1% beyond.
//
//    31   30       23 22     16 15       0
//   sign   exponent   fraction  (dropped)
//          \_____ the index _____/           less 127 << 7, which is that of n = 1
extern const std::array<float, 32 << 7> kRootLogs;

// The same values by n itself, for all but the most visited nodes.
extern const std::array<float, 1 << 14> kFirstRootLogs;

constexpr std::uint32_t root_log_place(std::int32_t count) {
  return (std::bit_cast<std::uint32_t>(static_cast<float>(count)) >> 16) - (127 << 7);
}

inline float root_log(std::int32_t count) {
  if (static_cast<std::uint32_t>(count) < kFirstRootLogs.size()) [[likely]]
    return kFirstRootLogs[static_cast<std::uint32_t>(count)];
  return kRootLogs[root_log_place(count)];
}

// An integer that sorts as the float does, so that the best score is found without a branch. A float's bits
// sort as its size, so those of a negative one are flipped, all but the sign. The action goes below them:
//
//   63       38 37              6 5      0
//   sign copies  sortable(score)   action      of equal scores, the higher action wins
inline std::int64_t sortable(float score) {
  const auto bits = std::bit_cast<std::int32_t>(score);
  return bits ^ ((bits >> 31) & INT32_MAX);
}

}  // namespace detail

// UCB1 over the visits in which the action was available (Cowling, Powley and Whitehouse 2012).
struct Ucb1 {
  float exploration = 0.7F;

  float score(int /*action*/, const Node& node) const {
    return node.mean + exploration * detail::root_log(node.availability) * node.uncertainty;
  }
};

namespace detail {

// The highest of the places with the best score. UCB1 never scores -0, so its floats can be compared as they
// are.
template <class Score>
[[gnu::always_inline]] inline int best_of(std::uint64_t places, Score score_at) {
  float top = -std::numeric_limits<float>::infinity();
  std::uint64_t from_best = places;
  for (; places != 0; places &= places - 1) {
    const float score = score_at(static_cast<unsigned>(__builtin_ctzll(places)));
#ifdef __AVX__
    asm("vucomiss %2, %1; cmovae %3, %0" : "+r"(from_best) : "x"(score), "x"(top), "r"(places) : "cc");
#else
    from_best = score >= top ? places : from_best;
#endif
    top = top > score ? top : score;
  }
  return std::countr_zero(from_best);
}

}  // namespace detail

// Picks one of the `legal` actions at a node, and counts the availability of each that it has.
// Left to itself, g++ stops inlining the steps down the tree in a large unit, which costs a tree search a
// tenth.
template <class Rule, class State>
[[gnu::always_inline]] inline int select_action(Tree& tree, std::uint32_t parent, const State& state,
                                                std::uint64_t legal, const Rule& rule, Rng& rng) {
  if constexpr (requires { rule.at(state); }) {
    return select_action(tree, parent, state, legal, rule.at(state), rng);
  } else {
    const std::uint64_t keys = tree[parent].keys;
    const std::uint64_t untried = legal & ~keys;
    Node* const children = &tree[tree[parent].first_child];
    // Children lie in the order of their keys, so packing gives the places of the legal ones:
    //   keys 1 0 1 1 0 1,  legal 1 1 0 1 0 0  ->  places 1 0 1 0
    const std::uint64_t places = pack_bits(legal, keys);
    std::int64_t best = INT64_MIN;
    if (untried != 0) {
      if constexpr (requires { rule.first_try(untried, rng); }) {
        const Choice choice = rule.first_try(untried, rng);
        best = detail::sortable(choice.score) * kMostActions + choice.action;
      } else {
        for (const int place : BitsOf(places)) ++children[place].availability;
        return rng.pick(untried);
      }
    }
    if constexpr (std::same_as<Rule, Ucb1>) {
      return nth_bit(keys, detail::best_of(places, [&](std::size_t place) {
                       ++children[place].availability;
                       return rule.score(0, children[place]);
                     }));
    }
    std::uint64_t actions = legal & keys;
    for (const int place : BitsOf(places)) {
      const int action = std::countr_zero(actions);
      actions &= actions - 1;
      ++children[place].availability;
      best = std::max(best, detail::sortable(rule.score(action, children[place])) * kMostActions + action);
    }
    return static_cast<int>(best & (kMostActions - 1));
  }
}

}  // namespace pinochle
