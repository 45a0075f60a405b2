// The worlds that a batch of descents has reached, for someone else to value.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "pinochle/search/evaluator.hpp"
#include "pinochle/view.hpp"
#include "rollouts/rollouts.hpp"

namespace pinochle {

// Arrays have a row for each leaf, from the side of the player who is to act there.
struct Leaves {
  std::shared_ptr<const View> view;
  Scores uncounted{};  // what the search has taken off the scores
  std::vector<State> states;
  std::vector<std::uint8_t> steps;  // of all the descents: each an action's id times two, plus its player
  std::vector<std::uint32_t> ends;  // of each descent's steps

  std::size_t size() const { return states.size(); }
  TracedState traced(std::size_t leaf) const;

  void write_observations(std::span<std::int16_t> rows) const;
  void write_legal(std::span<bool> rows) const;
  void write_players(std::span<std::int8_t> players) const;
  void write_hidden(std::span<std::int16_t> rows) const;
  // What the opponent was dealt and drew is made up to fit each world.
  void write_events(std::span<std::int8_t> rows) const;

  // The margin still to come when each is played out. Gives the number of actions. The policy needs a model.
  std::int64_t roll_out(RolloutPolicy policy, const std::shared_ptr<const Model>& model, std::uint64_t seed,
                        std::span<float> margins, const Poll& poll) const;
};

}  // namespace pinochle
