// The worlds that a batch of descents has reached, for someone else to value.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "analysis/to_come.hpp"
#include "pinochle/view.hpp"

namespace pinochle {

// What the leaves of one root share.
struct Origin {
  View view;
  Scores uncounted{};       // what the search has taken off the scores
  std::vector<Deck> decks;  // of the caller's worlds, if any
};

// Arrays have a row for each leaf, from the side of the player who is to act there.
struct Leaves {
  static constexpr int kNone = -1;
  struct Source {
    std::int32_t root = 0;
    std::int32_t action = kNone;  // none if the leaf is the root itself
    std::int32_t world = kNone;   // among the caller's
    std::uint32_t luck = 0;       // for its rollouts
  };

  std::shared_ptr<const std::vector<std::shared_ptr<const Origin>>> origins;  // by root
  std::vector<TracedState> worlds;
  std::vector<Source> sources;
  std::vector<int> moves;  // of each leaf's rollouts
  std::uint32_t rollouts = 0;

  std::size_t size() const { return worlds.size(); }
  const Origin& origin(std::size_t leaf) const { return *(*origins)[sources[leaf].root]; }

  void write_observations(std::span<std::int16_t> rows, const Poll& poll) const;
  void write_legal(std::span<bool> rows, const Poll& poll) const;
  void write_players(std::span<std::int8_t> players, const Poll& poll) const;
  void write_hidden(std::span<std::int16_t> rows, const Poll& poll) const;
  void write_roots(std::span<std::int32_t> roots, const Poll& poll) const;
  void write_root_actions(std::span<std::int32_t> actions, const Poll& poll) const;
  // In a sampled world, what the opponent was dealt and drew is made up to fit it.
  void write_events(std::span<std::int8_t> rows, const Poll& poll) const;
  // With the same pasts. Throws std::invalid_argument for a leaf of a typed position.
  std::vector<Deal> deals(const Poll& poll) const;

  // Each call has other luck.
  void roll_out(const RolloutPlan& plan, std::span<float> to_come, const Poll& poll);
  void value(const std::shared_ptr<const Model>& model, std::span<float> to_come, const Poll& poll) const;
};

}  // namespace pinochle
