// Where an agent's search gets its worlds: the sampler, the belief network, or a list of them all.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "decision.hpp"
#include "pinochle/learn/inference.hpp"
#include "pinochle/search/lane_sampler.hpp"

namespace pinochle {

struct WeightedWorld {
  State state;
  double weight = 1;
};

// Every world in random order, if the agent enumerates and there are few. Else none.
std::vector<WeightedWorld> list_worlds(const Decision& decision);

// One thread's supply. With a list, it draws on nothing else.
class WorldSource {
 public:
  WorldSource(const Decision& decision, std::span<const WeightedWorld> list, Rng& rng, const Poll& poll);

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

// The part of a list that is one thread's, when each world is to be played once.
inline std::span<const WeightedWorld> share_of(std::span<const WeightedWorld> list, int thread, int threads) {
  const std::size_t first = list.size() * thread / threads;
  return list.subspan(first, list.size() * (thread + 1) / threads - first);
}

}  // namespace pinochle
