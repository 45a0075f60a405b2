// Rollouts that learn during a search which actions do well: MAST (Finnsson and Björnsson 2008), and NAST and
// EPIC as Powley, Cowling and Whitehouse (2014) give them for ISMCTS. They differ only in an action's
// context.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "pinochle/search/selection.hpp"

namespace pinochle {

// A context is a number below `count(game)`. `previous` is the rollout's last action, or at first
// kMostActions.

// An action has one value wherever it is taken.
struct Mast {
  static int count(const auto& /*game*/) { return 1; }
  static int of(const auto& /*game*/, const auto& /*state*/, int /*previous*/) { return 0; }
};

// It has a value after each action: these are 2-grams.
struct Nast {
  static int count(const auto& /*game*/) { return kMostActions + 1; }
  static int of(const auto& /*game*/, const auto& /*state*/, int previous) { return previous; }
};

// It has a value at each position in an episode, such as a trick. The game numbers those positions with
// `int episode_positions()` and `int episode_position(state)`.
struct Epic {
  static int count(const auto& game) { return game.episode_positions(); }
  static int of(const auto& game, const auto& state, int /*previous*/) {
    return game.episode_position(state);
  }
};

// Takes the action with the best mean for its player and context, or with the chance `epsilon` a random one.
// One object serves one search, and the game must outlive it. It departs from the papers in two ways:
//   - A mean is of the reward less the mean of all rewards so far, which makes zero a fair guess for an
//     untried action.
//   - It learns from the choices of rollouts alone, and not from those in the tree.
//
// Two rollouts with the same luck make the same random choice at the same turn, if it is legal in both. A
// game whose players do not alternate can say which turn it is with `int turn(state)`.
template <Game G, class Context>
class LearningRollout {
 public:
  LearningRollout(const G& game, float epsilon, Rng& rng)
      : game_(game),
        threshold_(static_cast<std::uint64_t>(epsilon * 0x1p32F)),
        ranks_(static_cast<std::size_t>(Context::count(game)) * 2 * kMostActions),
        entries_(ranks_.size()) {
    for (std::int32_t& rank : random_ranks_) rank = static_cast<std::int32_t>(rng.next32());
  }

  Outcome operator()(typename G::State& state, Rng& rng) {
    const std::uint64_t luck = rng.next();
    Outcome outcome;
    chosen_.clear();
    int action = kMostActions;
    for (std::uint64_t legal = game_.legal(state); legal != 0; legal = game_.legal(state), ++outcome.moves) {
      const int player = game_.player(state);
      const int row = row_of(Context::of(game_, state, action), player);
      action = std::countr_zero(legal);
      if ((legal & (legal - 1)) != 0) {
        action = choose(row, legal, Rng(luck + turn(state, outcome.moves)).next());
        chosen_.push_back(row + action);
      }
      outcome.opening.add(player, action);
      game_.apply(state, action);
    }
    outcome.reward = static_cast<float>(game_.reward(state));
    learn(outcome.reward);
    return outcome;
  }

  // What it has learnt: by how much the action's rollouts have beaten the average, for that player.
  float mean(int context, int player, int action) const {
    return entries_[row_of(context, player) + action].mean;
  }

 private:
  static constexpr std::size_t kRandomRows = 1024;

  struct Entry {
    float mean = 0;
    float results = 0;
  };

  static int row_of(int context, int player) { return (2 * context + player) * kMostActions; }

  int turn(const typename G::State& state, int moves) const {
    if constexpr (requires { game_.turn(state); }) return game_.turn(state);
    return moves;
  }

  // A random choice is the best by random ranks, so one loop serves both kinds.
  int choose(int row, std::uint64_t legal, std::uint64_t luck) const {
    const std::int32_t* ranks = luck >> 32 < threshold_ ? &random_ranks_[luck % kRandomRows] : &ranks_[row];
    std::int32_t best = INT32_MIN;
    for (const int action : BitsOf(legal)) best = std::max(best, (ranks[action] & -kMostActions) | action);
    return best & (kMostActions - 1);
  }

  void learn(float reward) {
    average_ += (reward - average_) / ++rollouts_;
    for (const int place : chosen_) {
      Entry& entry = entries_[place];
      entry.mean += (reward_for(place / kMostActions & 1, reward - average_) - entry.mean) / ++entry.results;
      ranks_[place] = static_cast<std::int32_t>(detail::sortable(entry.mean));
    }
  }

  const G& game_;
  std::uint64_t threshold_;
  std::vector<std::int32_t> ranks_;  // the means, as integers in the same order
  std::vector<Entry> entries_;
  std::array<std::int32_t, kRandomRows + kMostActions> random_ranks_{};  // a row starts anywhere
  std::vector<int> chosen_;
  float average_ = 0;
  float rollouts_ = 0;
};

}  // namespace pinochle
