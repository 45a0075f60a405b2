// Where a search gets its worlds: the sampler, the belief network, particles, or a list of them all.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "belief/particle_source.hpp"
#include "fast/lane_sampler.hpp"

namespace pinochle {

struct WeightedWorld {
  State state;
  double weight = 1;
};

struct WorldOptions {
  bool enumerate = false;
  bool inference = false;
  int particles = 0;  // with none, inference is by the belief network alone
  Effort effort = {};

  // Inference retraces a history, and a typed position has none.
  bool infers(const View& view) const {
    return inference && !view.is_typed() && !view.position.table.in_playoff() && view.position.is_my_turn();
  }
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

  // The place in the list of the world that `operator()` gave last.
  std::size_t latest_place() const { return place_; }
  bool is_uniform() const { return list_.empty() && !belief_ && !particles_; }

 private:
  std::span<const WeightedWorld> list_;
  Table table_;
  std::vector<double> running_weights_;
  simd::LaneSampler sampler_;
  std::optional<Belief> belief_;
  std::unique_ptr<ParticleSource> particles_;
  WeightedWorld latest_;
  std::size_t served_ = 0;
  std::size_t place_ = 0;
};

}  // namespace pinochle
