// Where a search gets its worlds: the sampler, the belief network, inference, or a list of them all.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "belief/inference.hpp"
#include "playout/simd/lane_sampler.hpp"

namespace pinochle {

struct WeightedWorld {
  State state;
  double weight = 1;
};

struct WorldOptions {
  bool enumerate = false;
  bool inference = false;
  int recall = 0;  // tricks; with none, inference is by the belief network alone

  // Inference retraces a history, and a typed position has none.
  bool infers(const View& view) const {
    return inference && !view.is_typed() && !view.position.table.in_playoff() && view.position.is_my_turn();
  }
};

// What a player has to guess from. `position` is the view's, with the scores that the search counts.
struct Evidence {
  const View& view;
  const Position& position;
  Evaluator* evaluator;  // needed only to infer
  const Poll& poll;
};

// Every world in random order, if the options enumerate and there are few. Else none.
std::vector<WeightedWorld> list_worlds(const Evidence& evidence, const WorldOptions& options,
                                       std::uint64_t seed);

// One thread's supply. With a list, it draws on nothing else.
class WorldSource {
 public:
  WorldSource(const Evidence& evidence, const WorldOptions& options, std::span<const WeightedWorld> list,
              Rng& rng);

  // A list's worlds come as evenly as their weights allow.
  State operator()(Rng& rng);
  // With `once`, each world of a list comes once, with its weight, and then null.
  const WeightedWorld* next(bool once, Rng& rng);
  // The whole list if it has at most `count` worlds, else that many samples.
  std::vector<WeightedWorld> take(int count, Rng& rng);

  std::int64_t listed() const { return std::ssize(list_); }
  bool is_uniform() const { return list_.empty() && !belief_ && !inference_; }

 private:
  std::span<const WeightedWorld> list_;
  std::vector<double> running_weights_;
  simd::LaneSampler sampler_;
  std::optional<Belief> belief_;
  std::optional<Inference> inference_;
  WeightedWorld latest_;
  std::size_t served_ = 0;
};

}  // namespace pinochle
