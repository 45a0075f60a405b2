// Worlds from a chance for each card alone, which is far quicker than a chain and knows of no links between
// cards.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "pinochle/sampler.hpp"

namespace pinochle {

// Pareto sampling (Rosen 1997): each copy's odds are multiplied by random ones, and the largest are dealt.
class MarginalSampler {
 public:
  // `logits` are of the opponent's concealing at least one copy.
  MarginalSampler(const Position& position, const std::array<float, kFaces>& logits)
      : sampler_(position), hidden_(static_cast<int>(sampler_.unseen().size()) - position.face_down_stock()) {
    constexpr float kSurest = 12;
    const Cards unseen = position.unseen();
    for (std::size_t i = 0; i < sampler_.unseen().size(); ++i) {
      const Card card = sampler_.unseen()[i];
      const float odds = std::exp(std::clamp(logits[card.id()], -kSurest, kSurest));
      // Of two copies, each is taken to be missing as often as the other.
      odds_[i] = unseen.count(card) == 1 ? odds : std::sqrt(1 + odds) - 1;
    }
  }

  State operator()(Rng& rng) const {
    const std::span<const Card> unseen = sampler_.unseen();
    std::array<std::pair<float, Card>, Sampler::kMostUnseen> ranked;
    for (std::size_t i = 0; i < unseen.size(); ++i) {
      const float luck = rng.fraction();
      ranked[i] = {odds_[i] * luck / (1 - luck), unseen[i]};
    }
    std::nth_element(ranked.begin(), ranked.begin() + hidden_, ranked.begin() + std::ssize(unseen),
                     std::greater());
    Cards concealed;
    for (int i = 0; i < hidden_; ++i) concealed.add(ranked[i].second);
    return sampler_.with(concealed, rng);
  }

 private:
  Sampler sampler_;
  int hidden_;
  std::array<float, Sampler::kMostUnseen> odds_{};
};

}  // namespace pinochle
