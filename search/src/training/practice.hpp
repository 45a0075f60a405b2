// Deals for the large networks to learn from, each at a moment of its own. The learner itself is in Python.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "networks/large_features.hpp"
#include "networks/weights.hpp"
#include "pinochle/deal.hpp"
#include "pinochle/search/budget.hpp"

namespace pinochle {

// Every array has a row for each deal. Actions and cards are slotted, and a worth is player 0's.
class Practice {
 public:
  // Plays seat 1, given the deal and a seed for it. Several threads may call it.
  using Opponent = std::function<Action(const Deal&, std::uint64_t)>;

  struct Plan {
    std::shared_ptr<const Weights> base;  // the small networks whose guesses the large ones correct
    std::optional<Rules> rules;           // or a mix
    Opponent opponent;                    // or self-play
    std::uint64_t seed = 0;
    int size = 1;
    int threads = 1;
  };

  struct Decisions {
    std::span<std::uint8_t> inputs;
    std::span<float> guesses;  // kActions a row
    std::span<bool> legal;
    std::span<bool> concealed;  // kFaces a row
    std::span<float> signs;     // 1 for player 0, and -1 for player 1
    std::span<float> banked;    // the part of the worth that is not to come
    std::span<bool> for_match;
  };

  // Several to a row.
  struct Afters {
    std::span<std::uint8_t> inputs;
    std::span<float> guesses;
    std::span<float> signs;  // of the player whom the inputs are for; 0 where the critic is not asked
  };

  explicit Practice(Plan plan);

  int size() const { return plan_.size; }
  void observe(const Decisions& out);
  // The worth of each of some actions in each deal, against the true hand. Where small networks were trained
  // for the very game, it comes from their short rollouts. Elsewhere it is their guess at the world after the
  // action, for the critic to correct. An illegal action gives the worth 0.
  void try_out(std::span<const std::int64_t> actions, const Afters& out);
  // Takes these actions in the critic's deals. The small networks play the others, as they do the rollouts.
  // Gives NaN for a deal that goes on. For one whose stock phase this ends, it gives the exact worth, or
  // infinity if the playoff was not solved, and a new deal takes its place.
  // Throws std::invalid_argument if any action is illegal.
  void step(std::span<const std::int64_t> actions, std::span<float> endings);

 private:
  struct Slot {
    Rng rng;
    Deal deal;
    TracedState world;
    std::uint64_t opponent_seed = 0;
    bool needs_critic = false;

    const Rules& rules() const { return deal.rules(); }
    bool has_ended() const { return deal.is_over() || world.state.table.in_playoff(); }
    void apply(Action action);
  };

  void in_shares(const std::function<void(std::size_t first, std::span<Slot>, Evaluator&)>& work);
  std::shared_ptr<Evaluator> small_for(const Slot& slot) const;
  void roll_out(Slot& slot, std::span<const std::int64_t> actions, std::span<float> worths) const;
  void deal(Slot& slot) const;
  void reach_decision(Slot& slot) const;

  Plan plan_;
  std::vector<Slot> slots_;
  std::vector<std::unique_ptr<Evaluator>> evaluators_;  // by thread
};

}  // namespace pinochle
