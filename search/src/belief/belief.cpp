#include "belief/belief.hpp"

#include <algorithm>
#include <cmath>

namespace pinochle {
namespace {

constexpr std::size_t kChains = 32;
constexpr std::size_t kTriesPerChain = 4;
constexpr int kFirstSteps = 6;
constexpr int kStepsBetweenWorlds = 3;

}  // namespace

Belief::Belief(Evaluator& evaluator, const Position& position, const Trail& trail)
    : evaluator_(evaluator),
      position_(position),
      trail_(trail),
      sampler_(position),
      unseen_(position.unseen()) {}

void Belief::evaluate(Guesses& guesses) {
  guesses.log_odds.resize(guesses.hands.size());
  evaluator_.belief({position_, &trail_}, guesses.hands, guesses.log_odds);
}

std::vector<double> Belief::chances(std::span<const World> worlds) {
  proposals_.hands.clear();
  for (const World& world : worlds)
    proposals_.hands.push_back(world.state.hands[sampler_.opponent()].concealed());
  evaluate(proposals_);
  const float top = std::ranges::max(proposals_.log_odds);
  std::vector<double> chances(worlds.size());
  double total = 0;
  double deals = 0;
  for (std::size_t i = 0; i < worlds.size(); ++i) {
    total += chances[i] = worlds[i].weight * std::exp(proposals_.log_odds[i] - top);
    deals += worlds[i].weight;
  }
  for (std::size_t i = 0; i < worlds.size(); ++i)
    chances[i] = std::lerp(chances[i] / total, worlds[i].weight / deals, kFloor);
  return chances;
}

// Each chain starts from the likeliest of a few uniform hands, which shortens its way.
void Belief::start(Rng& rng) {
  proposals_.hands.resize(kChains * kTriesPerChain);
  for (Cards& hand : proposals_.hands) hand = sampler_(rng).hands[sampler_.opponent()].concealed();
  evaluate(proposals_);
  for (std::size_t chain = 0; chain < kChains; ++chain) {
    const auto tries = std::span(proposals_.log_odds).subspan(chain * kTriesPerChain, kTriesPerChain);
    const auto best = std::ranges::max_element(tries);
    chains_.hands.push_back(proposals_.hands[chain * kTriesPerChain + (best - tries.begin())]);
    chains_.log_odds.push_back(*best);
  }
  for (int i = 0; i < kFirstSteps; ++i) step(rng);
}

void Belief::step(Rng& rng) {
  proposals_.hands = chains_.hands;
  for (Cards& hand : proposals_.hands) hand = swap_one(hand, unseen_, rng);
  evaluate(proposals_);
  for (std::size_t chain = 0; chain < kChains; ++chain) {
    if (rng.fraction() < std::exp(std::min(proposals_.log_odds[chain] - chains_.log_odds[chain], 0.0F))) {
      chains_.hands[chain] = proposals_.hands[chain];
      chains_.log_odds[chain] = proposals_.log_odds[chain];
    }
  }
}

State Belief::operator()(Rng& rng) {
  if (rng.fraction() < kFloor) return sampler_(rng);
  if (chains_.hands.empty()) start(rng);
  if (next_ % kChains == 0) {
    for (int i = 0; i < kStepsBetweenWorlds; ++i) step(rng);
  }
  return sampler_.with(chains_.hands[next_++ % kChains], rng);
}

}  // namespace pinochle
