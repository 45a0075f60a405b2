#include "rollouts/opponent.hpp"

#include <algorithm>
#include <cmath>

namespace pinochle {

float OpponentType::chance(const Logits& logits, Actions legal, Action action) const {
  constexpr float kNegligible = -8;
  constexpr float kLowest = -60;
  const float top = logits[id_of(likeliest(logits, legal))];
  float sum = 0;
  for (const int id : BitsOf(legal)) {
    const float log_odds = (logits[id] - top) / temperature;
    if (log_odds > kNegligible) sum += log_odds == 0 ? 1 : std::exp(log_odds);
  }
  const float own = std::max((logits[id_of(action)] - top) / temperature, kLowest);
  return (1 - noise) * (own == 0 ? 1 : std::exp(own)) / sum + noise / static_cast<float>(count_bits(legal));
}

void Opponent::act(std::span<TracedState* const> worlds, const Rules& rules) {
  // Below this, a temperature stands for a player who never wavers, and only eases the particles' way.
  constexpr float kWavers = 0.3F;
  worlds_.clear();
  for (const TracedState* world : worlds) worlds_.push_back(*world);
  logits_.resize(worlds.size());
  policy(worlds_, logits_);
  const OpponentType& type = types_.front();
  for (std::size_t i = 0; i < worlds.size(); ++i) {
    const Actions legal = worlds[i]->state.legal(rules);
    if (type.temperature < kWavers) {
      worlds[i]->apply(likeliest(logits_[i], legal), rules);
      continue;
    }
    Rng rng(worlds[i]->moment().position.hash());
    for (const int id : BitsOf(legal)) logits_[i][id] /= type.temperature;
    const bool strays = rng.fraction() < type.noise;
    worlds[i]->apply(
        strays ? action_with_id(rng.pick(legal)) : draw_action(softmax(logits_[i], legal), legal, rng),
        rules);
  }
}

std::vector<OpponentType> PolicyOpponent::any_type() {
  return {{0.25F, 0.001F, 6}, {0.8F, 0.003F, 2}, {2, 0.02F, 1}, {4, 0.15F, 0.3F}, {4, 1, 0.2F}};
}

void PolicyOpponent::policy(std::span<const TracedState> worlds, std::span<Logits> logits) {
  moments_.clear();
  for (const TracedState& world : worlds) moments_.push_back(world.moment());
  evaluator_.policy(moments_, logits);
}

}  // namespace pinochle
