// Trees for plain UCB1 that grow just as a Tree does, in fewer instructions but more memory.
//
// Most nodes have so far tried a new action at every visit. Such a node is only a list of those visits, its
// sprouts. When it first has to compare its children it becomes a fork, which has a slot for every action, so
// that nothing ever moves. A slot is a card's id, or a declaration's less kFaces.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "common/word.hpp"
#include "pinochle/action.hpp"
#include "pinochle/search/budget.hpp"
#include "pinochle/search/selection.hpp"

namespace pinochle {

class Forest {
 public:
  // Whether a search is sure to keep within so many bytes. A Tree would not fill then either, which would
  // show.
  static bool has_room(const Budget& budget, std::size_t most_bytes) {
    static_assert((kFaces / 2 + 1) * sizeof(Node) < kMostBytes);
    constexpr double kMostAMillisecond = 10'000;
    const auto fits = [&](double iterations) {
      return iterations > 0 && (iterations + 1) * kMostBytes < static_cast<double>(most_bytes);
    };
    return fits(budget.iterations) || fits(budget.ms * kMostAMillisecond);
  }

  // A round is `begin`, `start` and steps for each of so many leaves, and `back_up`.
  Forest(int trees, int leaves, std::size_t expected_iterations, Ucb1 rule)
      : exploration_(rule.exploration),
        walkers_(leaves),
        trail_(std::size_t{3} * kTricks * leaves),
        tips_(leaves),
        forks_(trees + expected_iterations / 4),
        sprouts_(1 + expected_iterations),
        forks_used_(trees),
        visits_a_round_(leaves / trees) {
    for (int tree = 0; tree < trees; ++tree) forks_[tree].edges[0] = {};
  }

  void begin() {
    make_room(forks_, forks_used_);
    make_room(sprouts_, sprouts_used_);
    most_visits_ += visits_a_round_;
    if (most_visits_ >= std::ssize(bonuses_)) extend_tables();
    trail_end_ = settled_ = trail_.data();
    tips_end_ = tips_.data();
  }

  // `dice` picks the one new action that the leaf may take.
  void start(int leaf, int tree, Dice dice) { walkers_[leaf] = {forks_[tree].edges.data(), dice}; }

  // Gives one of the `legal` slots, or its complement if it is new, and so the leaf's last. Leaves that are
  // `Apart`, each in a tree of its own, must then `settle`.
  template <bool Apart>
  [[gnu::always_inline]] int step(std::uint32_t leaf, std::uint32_t legal, std::uint32_t player) {
    Walker& walker = walkers_[leaf];
    Edge& from = *walker.at;
    const std::uint32_t untried = legal & ~from.keys;
    if (untried == 0) {
      Fork& fork = is_fork(from) ? fork_of(from) : grow(from);
      const auto slot =
          static_cast<std::uint32_t>(detail::best_of(legal, [&, bonuses = bonuses_.data()](std::size_t one) {
            return fork.means[one] + bonuses[++fork.availabilities[one]] * fork.uncertainties[one];
          }));
      walker.at = &fork.edges[slot];
      *trail_end_++ = {&fork, slot, 2 * leaf + player};
      Apart ? __builtin_prefetch(walker.at) : visit(fork, slot);
      return static_cast<int>(slot);
    }
    const auto slot = static_cast<std::uint32_t>(Dice(walker.dice).pick(untried));
    const std::uint32_t offered = legal & from.keys;
    from.keys |= 1U << slot;
    if (is_fork(from)) {
      Fork& fork = fork_of(from);
      fork.offer(offered);
      fork.open(slot, Node::kUnknown, 0);
      if (Apart) fork.edges[slot].visits = 0;
      *trail_end_++ = {&fork, slot, 2 * leaf + player};
    } else {
      sprouts_[sprouts_used_] = {offered, from.below, Node::kUnknown, static_cast<std::uint16_t>(slot), 0};
      from.below = sprouts_used_++;
      *tips_end_++ = {&from, from.below, 2 * leaf + player};
    }
    return ~static_cast<int>(slot);
  }

  // Counts the latest steps' visits, now that their edges have come from memory, and sends for what lies
  // below.
  void settle() {
    for (; settled_ != trail_end_; ++settled_) {
      visit(*settled_->fork, settled_->slot);
      const Edge& edge = settled_->fork->edges[settled_->slot];
      const auto* below = reinterpret_cast<const char*>(&forks_[is_fork(edge) ? edge.below - kIsFork : 0]);
      for (std::size_t byte = 0; byte < offsetof(Fork, edges); byte += 64) __builtin_prefetch(below + byte);
    }
  }

  // For each leaf, player 0's reward and then player 1's.
  void back_up(std::span<const float> rewards) {
    // A node's results must come in the order of the leaves, and a tip's is its first.
    for (const Tip& tip : std::span(tips_.data(), tips_end_)) {
      Sprout& sprout = sprouts_[tip.sprout];
      // Another leaf of the batch may have made a fork of it since.
      if (is_fork(*tip.parent)) [[unlikely]]
        fork_of(*tip.parent).record(sprout.slot, rewards[tip.reward]);
      sprout.mean = rewards[tip.reward];
      sprout.results = 1;
    }
    for (const Step& one : std::span(trail_.data(), trail_end_))
      one.fork->record(one.slot, rewards[one.reward]);
  }

 private:
  // The fields of a Node that scoring does not need.
  struct Edge {
    std::uint32_t keys;
    std::uint32_t below;  // its latest sprout, if any, or kIsFork plus a fork's number
    std::uint32_t visits;
    std::int32_t results;
  };
  static constexpr std::uint32_t kIsFork = 1U << 31;

  // Only the slots of children are filled.
  struct alignas(64) Fork {
    std::array<float, kFaces> means;
    std::array<float, kFaces> uncertainties;
    std::array<std::uint32_t, kFaces> availabilities;
    std::array<Edge, kFaces> edges;

    // For a child that has had its first visit.
    void open(std::size_t slot, float mean, int results) {
      means[slot] = mean;
      uncertainties[slot] = 1;
      edges[slot] = {0, 0, 1, results};
    }
    void record(std::size_t slot, float reward) {
      const float share = 1 / static_cast<float>(++edges[slot].results);
      means[slot] = means[slot] * (1 - share) + reward * share;
    }
    // Counts them as available.
    void offer(std::uint32_t slots) {
      constexpr int kAtOnce = std::min(8, simd::kNativeLanes);
      for (int first = 0; first < kFaces; first += kAtOnce) {
        simd::Vector<kAtOnce> counts;
        std::memcpy(&counts, &availabilities[first], sizeof counts);
        counts -= simd::mask_of<simd::Vector<kAtOnce>>(slots >> first);
        std::memcpy(&availabilities[first], &counts, sizeof counts);
      }
    }
  };

  struct Sprout {
    std::uint32_t offered;  // the older children that were legal
    std::uint32_t earlier;
    float mean;
    std::uint16_t slot;
    std::uint16_t results;
  };
  // What an iteration adds at worst. From a first lead, about 60 bytes are usual.
  static constexpr std::size_t kMostBytes = sizeof(Fork) + sizeof(Sprout) + 2 * sizeof(float);

  struct Walker {
    Edge* at = nullptr;
    Dice dice{0};
  };
  struct Step {
    Fork* fork;
    std::uint32_t slot;
    std::uint32_t reward;  // which one it gets
  };
  struct Tip {
    Edge* parent;
    std::uint32_t sprout;
    std::uint32_t reward;
  };
  template <class Item>
  using Pool = std::vector<Item, detail::Pages<Item>>;

  static bool is_fork(const Edge& edge) { return edge.below >= kIsFork; }
  Fork& fork_of(const Edge& edge) { return forks_[edge.below - kIsFork]; }

  void visit(Fork& fork, std::size_t slot) {
    fork.uncertainties[slot] = uncertainties_[++fork.edges[slot].visits];
  }

  [[gnu::noinline]] void extend_tables() {
    for (auto count = static_cast<int>(bonuses_.size()); count < most_visits_ + 256; ++count) {
      bonuses_.push_back(exploration_ * detail::root_log(count));
      uncertainties_.push_back(1 / std::sqrt(static_cast<float>(count)));
    }
  }

  // A leaf adds at most one of each, so nothing moves during a round.
  template <class Item>
  void make_room(Pool<Item>& pool, std::size_t used) {
    if (used + walkers_.size() > pool.size()) pool.resize(2 * (used + walkers_.size()));
  }

  [[gnu::noinline]] Fork& grow(Edge& edge) {
    Fork& fork = forks_[forks_used_];
    fork.availabilities.fill(1);
    for (std::uint32_t next = std::exchange(edge.below, kIsFork + forks_used_++); next != 0;) {
      const Sprout& sprout = sprouts_[next];
      fork.open(sprout.slot, sprout.mean, sprout.results);
      fork.offer(sprout.offered);
      next = sprout.earlier;
    }
    return fork;
  }

  float exploration_;
  // The two factors of UCB1's second term: by a child's availability, and by its visits.
  std::vector<float> bonuses_ = {0};
  std::vector<float> uncertainties_ = {0};
  std::vector<Walker> walkers_;
  std::vector<Step> trail_;  // of this round
  std::vector<Tip> tips_;
  Step* trail_end_ = nullptr;
  Step* settled_ = nullptr;
  Tip* tips_end_ = nullptr;
  Pool<Fork> forks_;      // the first edge of each of the first ones is a root
  Pool<Sprout> sprouts_;  // the first is not used
  std::uint32_t forks_used_;
  std::uint32_t sprouts_used_ = 1;
  int visits_a_round_;  // to one tree
  int most_visits_ = 1;
};

}  // namespace pinochle
