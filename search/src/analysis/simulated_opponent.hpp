// An opponent whose every action in a search is a real agent's answer to the view that it would have had.
#pragma once

#include <functional>
#include <optional>

#include "pinochle/deal.hpp"
#include "rollouts/opponent.hpp"

namespace pinochle {

// Anything but a legal action stands for an agent that could not answer.
using Behaviour = std::function<std::optional<Action>(const View&)>;

class SimulatedOpponent final : public Opponent {
 public:
  // `view` is the searcher's, and must outlive this object.
  SimulatedOpponent(const View& view, Behaviour behaviour);

  void policy(std::span<const TracedState> worlds, std::span<Logits> logits) override;

 private:
  const View& view_;
  Behaviour behaviour_;
};

// The deal that led to a world, as far as it went. The world is one of the view's, or of an earlier or later
// moment, with its past in its stock.
Deal retraced(const TracedState& world, const View& view);

}  // namespace pinochle
