// The large networks as an evaluator. Each corrects the guess of a small one.
#pragma once

#include <memory>
#include <optional>

#include "networks/small_evaluator.hpp"
#include "networks/tower.hpp"

namespace pinochle::large {

// What the policy makes of a moment, besides its choice.
struct Forecast {
  float worth = 0;                       // still to come, for the player
  std::array<float, kFaces> conceals{};  // logits
};

struct Networks final : Model {
  Networks(const Tensors& tensors, std::shared_ptr<const Weights> small);

  std::unique_ptr<Evaluator> evaluator(const Rules& played) const override;
  // These rules, with the nearest points for cards and melds that the networks were trained for.
  Rules nearest_trained(const Rules& played) const;

  std::shared_ptr<const Weights> base;
  std::optional<Rules> rules;  // none for the presets and variants of them
  Tower policy;
  Tower critic;
};

class LargeEvaluator final : public Evaluator {
 public:
  LargeEvaluator(const Networks& networks, const Rules& rules)
      : networks_(networks),
        rules_(networks.nearest_trained(rules)),
        melds_(rules_, rules),
        small_(*networks.base) {}

  // The logits are in points.
  void policy(std::span<const Moment> moments, std::span<Logits> logits) override {
    evaluate(moments, logits, {});
  }
  void value(std::span<const TracedState> worlds, std::span<float> margins) override;
  void belief(const Moment& moment, std::span<const Cards> guesses, std::span<float> log_odds) override {
    small_.belief(moment, guesses, log_odds);
  }
  // `forecasts` may be empty.
  void evaluate(std::span<const Moment> moments, std::span<Logits> logits, std::span<Forecast> forecasts);

 private:
  const Networks& networks_;
  Rules rules_;  // as the networks are told them
  MeldCorrection melds_;
  SmallEvaluator small_;
  Tower::Work work_;
  std::vector<std::uint8_t> rows_ = std::vector<std::uint8_t>(Tower::kSlice * kPolicyInputs.size());
};

}  // namespace pinochle::large
