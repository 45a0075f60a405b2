#include "training/teaching.hpp"

#include <algorithm>
#include <vector>

#include "networks/choice.hpp"
#include "pinochle/search/game.hpp"
#include "pinochle/search/objective.hpp"
#include "training/adam.hpp"
#include "training/deal_mix.hpp"

namespace pinochle {
namespace {

constexpr int kDeals = 512;  // that each add a decision to an update
constexpr std::size_t kSlice = 128;
constexpr float kRate = 1.8e-3F;
constexpr float kWarmUp = 0.02F;
// Both policies are compared, and the deals are played, at this many points.
constexpr float kTemperature = 2;
// Cross-entropy alone minds a blunder of 200 points no more than a slip of 5.
constexpr float kRegretPerWeight = 2;
constexpr float kHeaviest = 30;
// The pupil has no input for a double meld, and needs many to learn them from the cards.
constexpr int kDecksPerDoubleMeld = 4;

Chances tempered(Logits logits, float points_per_unit, Actions legal) {
  for (const int id : BitsOf(legal)) logits[id] *= points_per_unit / kTemperature;
  return softmax(logits, legal);
}

class Lesson {
 public:
  Lesson(const large::Networks& teacher, const Rules& rules, std::uint64_t seed)
      : pupil(*teacher.base),
        rules_(without_target(rules)),
        teacher_(teacher, rules_),
        rng_(seed),
        worlds_(kDeals) {
    pupil.rules = rules;
    for (TracedState& world : worlds_) deal(world);
  }

  // Gives the number of deals that it finished.
  int update(float rate) {
    for (Network* network : gradient_.networks()) std::ranges::fill(network->parameters(), 0.0F);
    int finished = 0;
    for (std::size_t first = 0; first < worlds_.size(); first += kSlice) {
      const std::span<TracedState> worlds = std::span(worlds_).subspan(first, kSlice);
      learn_policy(worlds);
      learn_values(worlds, false);
      for (TracedState& world : worlds) {
        if (world.state.legal(rules_) == bit_of(Action::kPass)) world.apply(Action::kPass, rules_);
        if (!world.state.table.in_playoff()) continue;
        playoffs_.push_back(world);
        deal(world);
        ++finished;
      }
    }
    learn_values(playoffs_, true);
    playoffs_.clear();
    ++updates_;
    for (int i = 0; i + 1 < Weights::kNetworks; ++i) {
      descend(pupil.networks()[i]->parameters(), gradient_.networks()[i]->parameters(),
              means_.networks()[i]->parameters(), squares_.networks()[i]->parameters(), rate, updates_);
    }
    return finished;
  }

  Weights pupil;

 private:
  void deal(TracedState& world) {
    const Deck deck = training_deck(rng_, kDecksPerDoubleMeld);
    world = {State::dealt(deck, rules_, rng_.below(2)), {}, {}};
  }

  // Cross-entropy, weighted by the points that the pupil loses, and then an action drawn from the pupil's own
  // chances.
  void learn_policy(std::span<TracedState> worlds) {
    std::vector<Moment> moments(worlds.size());
    std::ranges::transform(worlds, moments.begin(), &TracedState::moment);
    std::vector<Logits> points(worlds.size());
    teacher_.policy(moments, points);
    batch_.clear();
    for (const Moment& moment : moments) describe(moment.position, batch_.add());
    pupil.policy.forward(batch_);
    for (int i = 0; i < batch_.size(); ++i) {
      const Actions legal = worlds[i].state.legal(rules_);
      const Suit trump = worlds[i].state.table.trump;
      const std::span<float> outputs = batch_.outputs(i);
      Logits logits;
      read_logits(outputs, trump, logits);
      const Chances own = tempered(logits, kPointsPerLogOdds, legal);
      const Chances wanted = tempered(points[i], 1, legal);
      float regret = 0;
      for (const int id : BitsOf(legal)) regret += (wanted[id] - own[id]) * points[i][id];
      const float weight = std::clamp(1 + regret / kRegretPerWeight, 1.0F, kHeaviest);
      std::ranges::fill(outputs, 0.0F);
      for (const int id : BitsOf(legal))
        outputs[policy_output(action_with_id(id), trump)] = weight * (own[id] - wanted[id]);
      worlds[i].apply(draw_action(own, legal, rng_), rules_);
    }
    pupil.policy.backward(batch_, gradient_.policy);
  }

  // Least squares, for the playoff network or for the value network.
  void learn_values(std::span<const TracedState> worlds, bool of_playoffs) {
    std::vector<float> margins(worlds.size());
    teacher_.value(worlds, margins);
    std::vector<float> targets;
    batch_.clear();
    for (std::size_t i = 0; i < worlds.size(); ++i) {
      const State& state = worlds[i].state;
      if (state.table.in_playoff() != of_playoffs) continue;
      if (of_playoffs) {
        describe_playoff(state.hands[state.player()].held, state.hands[state.player() ^ 1].held,
                         state.table.trump, batch_.add());
      } else {
        describe_both_hands(state, worlds[i].gone, false, batch_.add());
      }
      targets.push_back(reward_for(state.player(), margins[i]) / kPointsPerUnit);
    }
    const Network& network = of_playoffs ? pupil.playoff : pupil.value;
    network.forward(batch_);
    for (int i = 0; i < batch_.size(); ++i) batch_.outputs(i)[0] -= targets[i];
    network.backward(batch_, of_playoffs ? gradient_.playoff : gradient_.value);
  }

  Rules rules_;
  large::LargeEvaluator teacher_;
  Rng rng_;
  Weights gradient_{rules_};
  Weights means_{rules_};
  Weights squares_{rules_};
  std::uint64_t updates_ = 0;
  std::vector<TracedState> worlds_;
  std::vector<TracedState> playoffs_;
  Minibatch batch_;
};

}  // namespace

Weights taught_by(const large::Networks& teacher, const Rules& rules, std::uint64_t deals, std::uint64_t seed,
                  const Poll& poll) {
  Lesson lesson(teacher, rules, seed);
  for (std::uint64_t played = 0; played < deals;) {
    if (poll) poll();
    const float done = static_cast<float>(played + 1) / static_cast<float>(deals);
    played += lesson.update(kRate * std::min(done / kWarmUp, 1 - done));
  }
  lesson.pupil.deals = deals;
  return lesson.pupil;
}

}  // namespace pinochle
