#include "worlds.hpp"

#include <algorithm>
#include <numbers>

namespace pinochle {
namespace {

constexpr std::size_t kMostListed = 256;

// Inference retraces a history, and a typed position has none.
bool infers(const Decision& decision) {
  if (decision.view.is_typed()) return false;
  return decision.config.inference && !decision.position.table.in_playoff();
}

// Each trick costs some milliseconds before the first world, so a short budget gets fewer.
int recall_of(const AgentConfig& config) {
  constexpr double kMsPerTrick = 10;
  return config.ms > 0 ? static_cast<int>(std::min<double>(config.recall, config.ms / kMsPerTrick))
                       : config.recall;
}

std::vector<double> chances_of(const Decision& decision, std::span<const World> worlds, Rng& rng) {
  const int recall = recall_of(decision.config);
  if (recall > 0)
    return Inference(*decision.weights, decision.view, recall, rng, decision.poll).chances(worlds, rng);
  return Belief(*decision.weights, decision.position, decision.view.history).chances(worlds);
}

}  // namespace

std::vector<WeightedWorld> list_worlds(const Decision& decision) {
  if (decision.truth != nullptr) {
    State state = *decision.truth;
    state.table = decision.position.table;
    return {{state}};
  }
  if (!decision.config.enumerate) return {};
  const std::vector<World> worlds = Sampler(decision.position).enumerate(kMostListed);
  std::vector<WeightedWorld> list;
  list.reserve(worlds.size());
  for (const World& world : worlds) list.push_back({world.state, static_cast<double>(world.weight)});
  Rng rng(decision.seed);
  if (infers(decision) && !list.empty()) {
    const std::vector<double> chances = chances_of(decision, worlds, rng);
    for (std::size_t i = 0; i < list.size(); ++i) list[i].weight = chances[i];
  }
  rng.shuffle(list);
  return list;
}

WorldSource::WorldSource(const Decision& decision, std::span<const WeightedWorld> list, Rng& rng,
                         const Poll& poll)
    : list_(list), sampler_(decision.position) {
  double sum = 0;
  for (const WeightedWorld& world : list) running_weights_.push_back(sum += world.weight);
  if (!list.empty() || !infers(decision)) return;
  if (const int recall = recall_of(decision.config); recall > 0) {
    inference_.emplace(*decision.weights, decision.view, recall, rng, poll);
  } else {
    belief_.emplace(*decision.weights, decision.position, decision.view.history);
  }
}

State WorldSource::operator()(Rng& rng) {
  if (inference_) return (*inference_)(rng);
  if (list_.empty()) return belief_ ? (*belief_)(rng) : sampler_(rng);
  // Multiples of the golden ratio leave no long gaps.
  const double turns = static_cast<double>(++served_) * std::numbers::phi;
  const double place = (turns - std::floor(turns)) * running_weights_.back();
  return list_[std::ranges::lower_bound(running_weights_, place) - running_weights_.begin()].state;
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
