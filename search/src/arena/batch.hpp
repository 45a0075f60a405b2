// Many deals stepped together, with flat observations: an environment for reinforcement learning.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "pinochle/state.hpp"

namespace pinochle {

// docs/environments.md lists the entries.
inline constexpr int kObservationSize = 14 * kFaces + 16;
void observe(const Position& position, std::span<std::int16_t, kObservationSize> observation);

// Each deal starts from 0-0 and is played out whatever the target. Then the next takes its place.
class DealBatch {
 public:
  // Rows of these belong to one deal each.
  struct Outputs {
    std::span<std::int16_t> observations;  // for the player to act
    std::span<bool> legal;                 // kActions a row
    std::span<std::int8_t> players;
    std::span<std::int32_t> rewards;  // the points that each of the two players has just tallied
    std::span<bool> done;             // if so, the first three already show the next deal
  };

  DealBatch(int size, std::uint64_t seed, const Rules& rules);

  int size() const { return static_cast<int>(slots_.size()); }
  // Deal n of row i has the deck of `derive_seed(derive_seed(seed, i), n)`, and player 1 deals.
  void reset(std::uint64_t seed, const Outputs& outputs);
  // Throws std::invalid_argument, changing nothing, if any action is not legal.
  void step(std::span<const std::int64_t> actions, const Outputs& outputs);

 private:
  struct Slot {
    State state;
    Cards gone;
    Actions legal = 0;
    std::uint64_t seed = 0;
    std::uint64_t dealt = 0;
    Scores rewarded{};
  };

  void start(std::uint64_t seed);
  void deal(Slot& slot) const;
  void show(std::size_t row, const Outputs& outputs) const;

  Rules rules_;
  std::vector<Slot> slots_;
};

}  // namespace pinochle
