#include "training/imitation.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "networks/small_evaluator.hpp"
#include "training/adam.hpp"

namespace pinochle {
namespace {

struct Example {
  Position position;
  Actions legal;
  Action action;
};

struct Fit {
  OpponentType type;
  double log_chance = -std::numeric_limits<double>::infinity();
  double foreseen = 0;
};

void add_examples(const Deal& deal, int seat, std::vector<Example>& examples) {
  State state = State::dealt(deal.deck(), deal.rules(), deal.state().table.dealer, deal.start_scores());
  for (const Event& event : deal.history()) {
    const Actions legal = state.legal(deal.rules());
    if (event.player == seat && !state.table.in_playoff() && count_bits(legal) > 1)
      examples.push_back({state.position(seat), legal, event.action});
    state.apply(event.action, deal.rules());
  }
}

Fit best_fit(const Weights& weights, std::span<const Example> examples) {
  const Trail unused;
  std::vector<Moment> moments;
  for (const Example& example : examples) moments.push_back({example.position, &unused});
  std::vector<Logits> logits(examples.size());
  SmallEvaluator(weights).policy(moments, logits);
  Fit best;
  for (const float temperature : {0.4F, 0.6F, 1.0F, 1.5F, 2.0F, 3.0F, 4.5F, 7.0F, 10.0F, 15.0F}) {
    for (const float noise : {0.003F, 0.02F, 0.1F, 0.3F, 0.6F, 1.0F}) {
      Fit fit{{temperature, noise}, 0, 0};
      for (std::size_t i = 0; i < examples.size(); ++i) {
        fit.log_chance += std::log(fit.type.chance(logits[i], examples[i].legal, examples[i].action));
        fit.foreseen += likeliest(logits[i], examples[i].legal) == examples[i].action ? 1 : 0;
      }
      if (fit.log_chance > best.log_chance) best = fit;
    }
  }
  best.foreseen /= static_cast<double>(examples.size());
  return best;
}

// Cross-entropy, at the temperature that fitted before it had learnt anything.
class Mimic {
 public:
  Mimic(const Weights& start, float temperature) : weights(start), temperature_(temperature) {}

  void learn(std::span<const Example> examples) {
    constexpr float kLearningRate = 5e-4F;
    batch_.clear();
    for (const Example& example : examples) describe(example.position, batch_.add());
    weights.policy.forward(batch_);
    for (int i = 0; i < batch_.size(); ++i) {
      const auto& [position, legal, action] = examples[i];
      const std::span<float> outputs = batch_.outputs(i);
      Logits logits;
      read_logits(outputs, position.table.trump, logits);
      for (const int id : BitsOf(legal)) logits[id] /= temperature_;
      Chances slopes = softmax(logits, legal);
      slopes[id_of(action)] -= 1;
      std::ranges::fill(outputs, 0.0F);
      for (const int id : BitsOf(legal))
        outputs[policy_output(action_with_id(id), position.table.trump)] = slopes[id];
    }
    std::ranges::fill(gradient_.parameters(), 0.0F);
    weights.policy.backward(batch_, gradient_);
    descend(weights.policy.parameters(), gradient_.parameters(), means_.parameters(), squares_.parameters(),
            kLearningRate, ++updates_);
  }

  Weights weights;

 private:
  float temperature_;
  Network gradient_{weights.policy.shape()};
  Network means_{weights.policy.shape()};
  Network squares_{weights.policy.shape()};
  Minibatch batch_;
  std::uint64_t updates_ = 0;
};

}  // namespace

Imitation imitation_of(std::span<const Deal> deals, std::span<const int> seats, const Weights& start,
                       const Poll& poll) {
  constexpr int kMostPasses = 60;
  constexpr int kPatience = 3;
  constexpr std::size_t kExamplesPerUpdate = 128;
  std::vector<Example> taught;
  std::vector<Example> held_back;
  // Both deals of a mirrored pair go the same way.
  for (std::size_t i = 0; i < deals.size(); ++i)
    add_examples(deals[i], seats[i], i / 2 % 5 == 0 ? held_back : taught);
  if (taught.empty() || held_back.empty()) throw std::invalid_argument("there are too few deals to imitate");
  const Weights& fitting = start.small_for(deals.front().rules());
  Fit best = best_fit(fitting, held_back);
  Mimic mimic(fitting, best.type.temperature);
  mimic.weights.rules = deals.front().rules();
  Weights kept = mimic.weights;
  Rng rng(1);
  for (int pass = 0, in_vain = 0; pass < kMostPasses && in_vain < kPatience; ++pass, ++in_vain) {
    rng.shuffle(taught);
    for (std::size_t first = 0; first < taught.size(); first += kExamplesPerUpdate) {
      if (poll) poll();
      mimic.learn(std::span(taught).subspan(first, std::min(kExamplesPerUpdate, taught.size() - first)));
    }
    if (const Fit fit = best_fit(mimic.weights, held_back); fit.log_chance > best.log_chance) {
      best = fit;
      kept = mimic.weights;
      in_vain = -1;
    }
  }
  return {kept, best.type, best.foreseen};
}

}  // namespace pinochle
