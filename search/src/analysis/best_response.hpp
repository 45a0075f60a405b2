// A player who knows how the opponent plays, but not their cards (Lisý and Bowling 2017, Timbers et al.
// 2022).
#pragma once

#include <memory>
#include <vector>

#include "analysis/simulated_opponent.hpp"
#include "pinochle/search/agent.hpp"

namespace pinochle {

struct ResponsePlan {
  std::shared_ptr<const Weights> own;  // play the searcher's later actions, and value the worlds
  bool own_are_trained_response = false;
  // The target: the networks that it follows, in this type, or else its behaviour.
  std::shared_ptr<const Model> likeness;
  OpponentType type = kExact;
  Behaviour behaviour;
  bool errs_in_playoff = false;  // then its behaviour is played there too
  int iterations = 1;

  static constexpr OpponentType kExact = {0.2F, 0.001F};
};

// It plays for points. The view needs its history.
Action best_response(const View& view, const ResponsePlan& plan, std::uint64_t seed,
                     const Poll& poll = nullptr);

// In the playoff, the card that takes the most from this behaviour. Near the end every line is tried. Before
// that it is the best one to follow with the solver's cards, which is never worse than the solver's own.
Action playoff_response(const Deal& deal, const Behaviour& behaviour, const Poll& poll = nullptr);

}  // namespace pinochle
