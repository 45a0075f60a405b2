#include "agents/parts/world_source.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace pinochle {
namespace {

constexpr std::size_t kMostListed = 256;

std::vector<double> chances_of(const Evidence& evidence, const WorldOptions& options, std::span<World> worlds,
                               Rng& rng) {
  if (options.particles > 0)
    return ParticleSource(evidence, options.particles, options.effort, rng).chances(worlds, rng);
  return Belief(*evidence.evaluator, evidence.position, Trail(evidence.view.history)).chances(worlds);
}

}  // namespace

std::vector<WeightedWorld> list_worlds(const Evidence& evidence, const WorldOptions& options,
                                       std::uint64_t seed) {
  if (!options.enumerate) return {};
  std::vector<World> worlds = Sampler(evidence.position).enumerate(kMostListed);
  std::vector<WeightedWorld> list;
  list.reserve(worlds.size());
  for (const World& world : worlds) list.push_back({world.state, static_cast<double>(world.weight)});
  Rng rng(seed);
  if (options.infers(evidence.view) && !list.empty()) {
    const std::vector<double> chances = chances_of(evidence, options, worlds, rng);
    for (std::size_t i = 0; i < list.size(); ++i) list[i] = {worlds[i].state, chances[i]};
    std::erase_if(list, [](const WeightedWorld& world) { return world.weight == 0; });
  }
  rng.shuffle(list);
  return list;
}

WorldSource::WorldSource(const Evidence& evidence, const WorldOptions& options,
                         std::span<const WeightedWorld> list, Rng& rng)
    : list_(list), table_(evidence.position.table), sampler_(evidence.position) {
  double sum = 0;
  for (const WeightedWorld& world : list) running_weights_.push_back(sum += world.weight);
  if (!list.empty() || !options.infers(evidence.view)) return;
  if (options.particles > 0) {
    particles_ = std::make_unique<ParticleSource>(evidence, options.particles, options.effort, rng);
  } else {
    belief_.emplace(*evidence.evaluator, evidence.position, Trail(evidence.view.history));
  }
}

State WorldSource::operator()(Rng& rng) {
  if (particles_) {
    // They retrace the deal with the match's scores.
    State world = (*particles_)(rng);
    world.table = table_;
    return world;
  }
  if (list_.empty()) return belief_ ? (*belief_)(rng) : sampler_(rng);
  // Multiples of the golden ratio leave no long gaps.
  const double turns = static_cast<double>(++served_) * std::numbers::phi;
  const double place = (turns - std::floor(turns)) * running_weights_.back();
  place_ = std::ranges::lower_bound(running_weights_, place) - running_weights_.begin();
  return list_[place_].state;
}

const WeightedWorld* WorldSource::next(bool once, Rng& rng) {
  if (once && !list_.empty()) return served_ < list_.size() ? &list_[served_++] : nullptr;
  latest_ = {(*this)(rng)};
  return &latest_;
}

std::vector<WeightedWorld> WorldSource::take(int count, Rng& rng) {
  if (!list_.empty() && std::ssize(list_) <= count) return {list_.begin(), list_.end()};
  std::vector<WeightedWorld> worlds(count);
  for (WeightedWorld& world : worlds) world = {(*this)(rng)};
  return worlds;
}

}  // namespace pinochle
