// The way that one iteration took through a tree.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "pinochle/search/selection.hpp"

namespace pinochle {

// It keeps keys, not indices: other iterations of a batch move nodes before this one's result is in.
class Path {
 public:
  static constexpr int kLongest = 126;

  void restart() {
    length_ = 0;
    node_ = Tree::kRoot;
    in_tree_ = true;
    picks_.clear();
  }

  // The rule's action at the node that the path has reached.
  template <class State, class Rule>
  [[gnu::always_inline]] int choose(Tree& tree, const State& state, std::uint64_t legal, const Rule& rule,
                                    Rng& rng) {
    if constexpr (LearningRule<Rule>) {
      Pick pick;
      if constexpr (requires { rule.choose(tree, node_, state, legal, rng); }) {
        pick = rule.choose(tree, node_, state, legal, rng);
      } else {
        pick = rule.choose(tree, node_, legal, rng);
      }
      if (tree.has_notes()) picks_.push_back({length_, pick});
      return pick.action;
    } else {
      return select_action(tree, node_, state, legal, rule, rng);
    }
  }

  // Goes to the child `key`, which `player` chose. Where there is none, the path adds it, if the tree
  // has room, and ends.
  [[gnu::always_inline]] void follow(Tree& tree, int key, int player) {
    if (!tree[node_].has(key)) {
      in_tree_ = false;
      if (!tree.add_child(node_, key)) return;
    }
    node_ = tree[node_].child(key);
    tree[node_].visit();
    steps_[length_++] = static_cast<std::uint8_t>(key << 1 | player);
    in_tree_ = in_tree_ && length_ < kLongest;
  }

  // `reward` is player 0's.
  void back_up(Tree& tree, float reward) const {
    std::uint32_t node = Tree::kRoot;
    for (int i = 0; i < length_; ++i) {
      node = tree[node].child(steps_[i] >> 1);
      tree[node].record(reward_for(steps_[i] & 1, reward));
    }
  }

  template <class Rule>
  void back_up(Tree& tree, const Outcome& outcome, const Rule& rule) {
    const float reward = outcome.reward;
    if constexpr (LearningRule<Rule>) {
      std::array taken = {outcome.opening.of(0), outcome.opening.of(1)};
      for (std::size_t left = picks_.size(); left > 0; --left) {
        auto& [depth, pick] = picks_[left - 1];
        if (depth < length_) pick.taken = taken[player(depth)] |= std::uint64_t{1} << pick.action;
      }
      std::uint32_t node = Tree::kRoot;
      int step = 0;
      for (const auto& [depth, pick] : picks_) {
        for (; step < depth; ++step) node = tree[node].child(key(step));
        if (depth < length_) rule.learn(tree, node, pick, reward_for(player(depth), reward));
      }
    }
    back_up(tree, reward);
  }

  // Each is a key times two, plus the player who chose it.
  std::span<const std::uint8_t> steps() const { return std::span(steps_).first(length_); }
  int key(int step) const { return steps_[step] >> 1; }
  int player(int step) const { return steps_[step] & 1; }
  bool in_tree() const { return in_tree_; }
  std::uint32_t node() const { return node_; }
  int length() const { return length_; }

 private:
  struct Picked {
    int depth;
    Pick pick;
  };

  std::array<std::uint8_t, kLongest> steps_{};
  bool in_tree_ = true;
  int length_ = 0;
  std::uint32_t node_ = Tree::kRoot;
  std::vector<Picked> picks_;  // only for a rule that learns
};

}  // namespace pinochle
