// The tree below one root action, for lanes to descend by UCB1. It grows as a Stepwise search's does, and a
// test holds it to that.
#pragma once

#include <array>
#include <cstdint>

#include "fast/lane_play.hpp"
#include "pinochle/search/stepwise.hpp"

namespace pinochle::simd {

// Its keys are slots, and its root stands for the action.
struct ActionTree {
  Tree tree = Tree(SIZE_MAX);
  int depth = 0;
};

// Takes the root action in all of a vector's lanes, and then goes down its tree.
class ActionDescents final : public Descents {
 public:
  // The first `count` lanes visit the tree. Lane `i` tries a new action by `Rng(seed + i)`.
  void start(ActionTree& below, const TreeOptions<>& options, bool may_grow, int action, int count,
             std::uint64_t seed) {
    below_ = &below;
    options_ = &options;
    may_grow_ = may_grow;
    action_ = action;
    seed_ = seed;
    in_tree = (1U << kNativeLanes) - 1;
    visiting_ = in_tree >> (kNativeLanes - count);
    lengths_.fill(0);
    depth_ = 0;
  }

  void step(unsigned stepping, const NativeWord& legal, const NativeWord& players,
            NativeWord& slots) override {
    if (depth_++ == 0) return take_root_action(slots);
    Tree& tree = below_->tree;
    for (const int lane : BitsOf(stepping)) {
      const std::uint32_t parent = nodes_[lane];
      Rng rng(seed_ + lane);
      const int slot =
          select_action(tree, parent, 0, static_cast<std::uint32_t>(legal[lane]), options_->selection, rng);
      slots[lane] = slot;
      bool goes_on = false;
      if (tree[parent].has(slot) || (may_grow_ && tree.add_child(parent, slot))) {
        Node& child = tree[tree[parent].child(slot)];
        child.visit();
        steps_[lane][lengths_[lane]++] = static_cast<std::uint8_t>(slot << 1 | players[lane]);
        goes_on = child.visits > options_->expand && lengths_[lane] + 1 < options_->depth;
      }
      in_tree &= ~(static_cast<unsigned>(!goes_on) << lane);
    }
    // Only now, as a new child moves its siblings.
    for (const int lane : BitsOf(stepping & in_tree)) nodes_[lane] = tree[nodes_[lane]].child(slots[lane]);
  }

  // One for each of the lanes that visit.
  void back_up(std::span<const Outcome> outcomes) const {
    Tree& tree = below_->tree;
    for (std::size_t lane = 0; lane < outcomes.size(); ++lane) {
      std::uint32_t node = Tree::kRoot;
      for (const int step : std::span(steps_[lane]).first(lengths_[lane])) {
        node = tree[node].child(step >> 1);
        tree[node].record(reward_for(step & 1, outcomes[lane].reward));
      }
      below_->depth = std::max<int>(below_->depth, lengths_[lane]);
    }
  }

 private:
  void take_root_action(NativeWord& slots) {
    slots = NativeWord{} + action_ % kFaces;
    in_tree = 0;
    if (options_->depth == 1) return;
    Node& root = below_->tree[Tree::kRoot];
    const int too_early = std::clamp(options_->expand - root.visits, 0, kNativeLanes);
    in_tree = visiting_ >> too_early << too_early;
    root.visits += count_bits(visiting_);
    nodes_.fill(Tree::kRoot);
  }

  ActionTree* below_ = nullptr;
  const TreeOptions<>* options_ = nullptr;
  bool may_grow_ = true;
  int action_ = 0;
  int depth_ = 0;
  unsigned visiting_ = 0;
  std::uint64_t seed_ = 0;
  std::array<std::uint32_t, kNativeLanes> nodes_{};
  std::array<std::uint8_t, kNativeLanes> lengths_{};
  // Each is a slot times two, plus the player who chose it.
  std::array<std::array<std::uint8_t, 3 * kTricks>, kNativeLanes> steps_{};
};

}  // namespace pinochle::simd
