#include "pinochle/learn/belief.hpp"

#include <algorithm>
#include <cmath>

namespace pinochle {
namespace {

constexpr std::size_t kChains = 32;
constexpr std::size_t kTriesPerChain = 4;
constexpr int kFirstSteps = 6;
constexpr int kStepsBetweenWorlds = 3;

}  // namespace

Belief::Belief(const Weights& weights, const Position& position, const History& history)
    : network_(weights.belief), sampler_(position), clues_(position, history), unseen_(position.unseen()) {}

void Belief::judge(std::vector<Guess>& guesses) {
  pass_.clear();
  for (const Guess& guess : guesses) clues_.describe(guess.concealed, pass_.add());
  network_.forward(pass_);
  for (int i = 0; i < pass_.size(); ++i) guesses[i].log_odds = pass_.outputs(i)[0];
}

std::vector<double> Belief::chances(std::span<const World> worlds) {
  proposals_.clear();
  for (const World& world : worlds)
    proposals_.push_back({world.state.hands[sampler_.opponent()].concealed()});
  judge(proposals_);
  const float top = std::ranges::max(proposals_, {}, &Guess::log_odds).log_odds;
  std::vector<double> chances(worlds.size());
  double total = 0;
  double deals = 0;
  for (std::size_t i = 0; i < worlds.size(); ++i) {
    total += chances[i] = worlds[i].weight * std::exp(proposals_[i].log_odds - top);
    deals += worlds[i].weight;
  }
  for (std::size_t i = 0; i < worlds.size(); ++i)
    chances[i] = std::lerp(chances[i] / total, worlds[i].weight / deals, kFloor);
  return chances;
}

// Each chain starts from the likeliest of a few uniform hands, which shortens its way.
void Belief::start(Rng& rng) {
  proposals_.resize(kChains * kTriesPerChain);
  for (Guess& guess : proposals_) guess.concealed = sampler_(rng).hands[sampler_.opponent()].concealed();
  judge(proposals_);
  for (std::size_t chain = 0; chain < kChains; ++chain) {
    const auto tries = std::span(proposals_).subspan(chain * kTriesPerChain, kTriesPerChain);
    chains_.push_back(std::ranges::max(tries, {}, &Guess::log_odds));
  }
  for (int i = 0; i < kFirstSteps; ++i) step(rng);
}

void Belief::step(Rng& rng) {
  proposals_ = chains_;
  for (Guess& guess : proposals_) guess.concealed = swap_one(guess.concealed, unseen_, rng);
  judge(proposals_);
  for (std::size_t chain = 0; chain < kChains; ++chain) {
    if (rng.fraction() < std::exp(std::min(proposals_[chain].log_odds - chains_[chain].log_odds, 0.0F)))
      chains_[chain] = proposals_[chain];
  }
}

State Belief::operator()(Rng& rng) {
  if (rng.fraction() < kFloor) return sampler_(rng);
  if (chains_.empty()) start(rng);
  if (next_ % kChains == 0) {
    for (int i = 0; i < kStepsBetweenWorlds; ++i) step(rng);
  }
  return sampler_.with(chains_[next_++ % kChains].concealed, rng);
}

}  // namespace pinochle
