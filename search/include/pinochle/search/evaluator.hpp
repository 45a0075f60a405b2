// What the searches ask of networks, or of anything else that can evaluate positions.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "pinochle/history.hpp"
#include "pinochle/state.hpp"

namespace pinochle {

// Who took which action so far: a History that is small enough to go with every simulated world.
// It starts where a typed position was typed, and otherwise with the deal.
class Trail {
 public:
  Trail() = default;
  explicit Trail(const History& history) {
    for (const Event& event : history) add(event.player, event.action);
  }

  void add(int player, Action action) {
    steps_[size_++] = static_cast<std::uint8_t>(id_of(action) << 1 | player);
  }
  int size() const { return size_; }
  int player(int step) const { return steps_[step] & 1; }
  Action action(int step) const { return action_with_id(steps_[step] >> 1); }

  bool operator==(const Trail&) const = default;

 private:
  std::array<std::uint8_t, 63> steps_{};
  std::uint8_t size_ = 0;
};

static_assert(sizeof(Trail) == 64 && History::kCapacity < sizeof(Trail));

// What one player knows, and how it came about.
struct Moment {
  Position position;
  const Trail* trail;
};

// A whole world, and how it came about.
struct TracedState {
  State state;
  Cards gone;  // as `state.gone()`, which is slow
  Trail trail;

  void apply(Action action, const Rules& rules) {
    if (is_play(action)) gone.add(card_of(action));
    trail.add(state.player(), action);
    state.apply(action, rules);
  }
  // For the player to act. It points into this object.
  Moment moment() const { return {state.position(state.player(), gone), &trail}; }
};

// By action id. The logs of the chances, plus any constant.
using Logits = std::array<float, kActions>;

// Each call is a batch, with one result for each question. A result must not depend on the rest of its
// batch, or games would not repeat. Only one thread at a time uses an evaluator.
class Evaluator {
 public:
  virtual ~Evaluator() = default;

  // For players whose turn it is, in the stock phase. The entries of illegal actions are not read.
  virtual void policy(std::span<const Moment> moments, std::span<Logits> logits) = 0;
  // The margin, in points, that player 0 can expect from the rest of each deal, or zero unless `has_value`.
  // It may see both hands, but should not look at the order of the stock.
  virtual void value(std::span<const TracedState> worlds, std::span<float> margins) = 0;
  // For each guess at the opponent's concealed cards, the log of how much likelier their play has made it,
  // plus any constant. It is the player's turn, in the stock phase.
  virtual void belief(const Moment& moment, std::span<const Cards> guesses, std::span<float> log_odds) = 0;

  // From the playoff's first card on, a search plays out or solves instead.
  static constexpr bool has_value(const Table& table) {
    return !table.is_over() &&
           (!table.in_playoff() || (table.trick == kStockTricks && table.phase == Phase::kLead));
  }
};

// By action id: the points that each action is expected to bring, plus any constant.
struct Advantages {
  std::array<float, kActions> points{};
  // If they stand for a chance to win the match: the reward of each. Else they are points of the deal.
  std::optional<double> reward_per_point = std::nullopt;
};

// What all of an agent's threads share, such as weights. It outlives its evaluators.
class Model {
 public:
  virtual ~Model() = default;

  // Any thread may call it. A search for points passes rules whose target is `kNoTarget`.
  virtual std::unique_ptr<Evaluator> evaluator(const Rules& rules) const = 0;
  // A better opinion than the evaluator's policy, if it has one. A search asks only at its root, so it may be
  // slow.
  virtual std::optional<Advantages> advantages(const Moment& /*moment*/, const Rules& /*rules*/) const {
    return {};
  }
};

}  // namespace pinochle
