// Many deals stepped together, with flat observations: an environment for reinforcement learning.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "networks/observation.hpp"
#include "pinochle/search/agent.hpp"

namespace pinochle {

// When a row's deal ends, the next takes its place. BatchEnv's docstring says how they are dealt.
class DealBatch {
 public:
  struct Plan {
    int size = 1;
    Rules rules;
    std::optional<Agent> opponent;  // plays seat 1
    std::vector<Deck> decks;        // or none, to shuffle
    std::vector<Scores> scores;     // for each row; or none, to start from 0-0 and ignore the target
    int threads = 1;
    // In place of all that, a deal for each row. It is played out, its rewards count cards as they are won,
    // and none follows it.
    std::vector<Deal> starts = {};
  };

  // Rows of these belong to one deal each.
  struct Outputs {
    std::span<std::int16_t> observations;  // for the player to act
    std::span<bool> legal;
    std::span<std::int8_t> players;
    std::span<std::int32_t> rewards;  // the points that each of the two players has just tallied
    std::span<bool> done;             // if so, the first three already show the next deal
    std::span<std::int8_t> winners;   // of the match, or -1
    std::span<std::int8_t> events;    // these two may be empty
    std::span<std::int16_t> hidden;
  };

  // How far a row has got.
  struct Progress {
    std::uint64_t deals = 0;
    std::string actions;  // of the latest, a byte each
    Scores rewarded{};
  };

  // Throws std::invalid_argument for scores that do not fit the rules.
  explicit DealBatch(Plan plan);

  int size() const { return plan_.size; }
  void reset(std::uint64_t seed, const Outputs& outputs, const Poll& poll = nullptr);
  // Throws std::invalid_argument, changing nothing, if any action is not legal. After any other exception the
  // batch needs a reset.
  void step(std::span<const std::int64_t> actions, const Outputs& outputs, const Poll& poll = nullptr);
  // The last observation of each deal that the latest step ended, in the order of the rows, for whoever took
  // that step.
  std::size_t endings() const;
  void write_endings(std::span<std::int16_t> observations) const;

  bool is_ready() const { return ready_; }
  std::uint64_t seed() const { return seed_; }
  Progress progress(int row) const;
  // Throws std::invalid_argument if the actions do not replay.
  void resume(std::uint64_t seed, std::span<const Progress> rows);

 private:
  struct Slot {
    TracedState world;
    Actions legal = 0;
    std::uint64_t dealt = 0;
    Scores rewarded{};
    std::optional<Agent> opponent = {};  // one for each deal, as it may have a clock
  };

  template <class Work>
  void each_row(const Poll& poll, Work work);
  Deck deck_of(std::size_t row) const;
  void deal(std::size_t row);
  int points(const Table& table, int seat) const;
  void deal_until_asked(std::size_t row, const Poll& poll);
  void apply(std::size_t row, Action action);
  void let_opponent_play(std::size_t row, const Poll& poll);
  void show(std::size_t row, const Outputs& outputs) const;

  Plan plan_;
  std::uint64_t seed_ = 0;
  bool ready_ = false;
  std::vector<Slot> slots_;
  std::vector<Deal> deals_;                     // the same deals again, if an opponent needs their views
  std::vector<std::vector<Position>> endings_;  // by thread
};

}  // namespace pinochle
