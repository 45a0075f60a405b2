// What a search expects of the other player.
#pragma once

#include <span>
#include <vector>

#include "networks/choice.hpp"

namespace pinochle {

// How closely a player follows some logits.
struct OpponentType {
  float temperature = 1;
  float noise = 0;  // the share of their actions that are drawn evenly instead
  float odds = 1;   // of their having this type, before they have acted

  float chance(const Logits& logits, Actions legal, Action action) const;
};

// It is their turn in every world given, in the stock phase. A world's stock still has the cards that were
// drawn from it, so that the whole deal can be retraced. Keep one for each thread.
class Opponent {
 public:
  // They keep to one of the types for a whole deal.
  Opponent(int seat, std::vector<OpponentType> types) : seat_(seat), types_(std::move(types)) {}
  virtual ~Opponent() = default;

  int seat() const { return seat_; }
  // In rollouts.
  virtual bool plays(int seat) const { return seat == seat_; }
  std::span<const OpponentType> types() const { return types_; }
  virtual void policy(std::span<const TracedState> worlds, std::span<Logits> logits) = 0;
  // Moves rollouts on in the first type. The same position gets the same action.
  void act(std::span<TracedState* const> worlds, const Rules& rules);

 private:
  int seat_;
  std::vector<OpponentType> types_;
  std::vector<TracedState> worlds_;
  std::vector<Logits> logits_;
};

// One who follows an evaluator's policy.
class PolicyOpponent final : public Opponent {
 public:
  // For a player of whom nothing is known: from following it exactly to playing at random.
  static std::vector<OpponentType> any_type();

  PolicyOpponent(int seat, std::vector<OpponentType> types, Evaluator& evaluator)
      : Opponent(seat, std::move(types)), evaluator_(evaluator) {}

  void policy(std::span<const TracedState> worlds, std::span<Logits> logits) override;

 private:
  Evaluator& evaluator_;
  std::vector<Moment> moments_;
};

}  // namespace pinochle
