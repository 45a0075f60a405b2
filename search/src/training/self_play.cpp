#include "training/self_play.hpp"

#include <algorithm>
#include <cmath>

#include "belief/belief.hpp"
#include "pinochle/search/objective.hpp"
#include "solver/endgame.hpp"

namespace pinochle {
namespace {

constexpr float kLambda = 0.7F;
// Rarer actions are valued only now and then.
constexpr float kAlwaysValued = 0.04F;
constexpr int kSolvesPerBatch = 8;
constexpr int kPlayoffSamples = 128;
constexpr int kDecisionsPerBeliefExample = 8;
constexpr int kValueBatch = 128;  // its activations fit in the cache

float chance_to_value(float chance) { return std::min(chance / kAlwaysValued, 1.0F); }

}  // namespace

FrozenOpponent::FrozenOpponent(const TrainingPlan& plan, const Rules& rules) : rules_(rules) {
  if (plan.frozen_policy) policy_ = plan.frozen_policy->evaluator(rules);
  for (int trump = 0; trump < kSuits; ++trump) greedy_.emplace_back(rules, static_cast<Suit>(trump));
}

Action FrozenOpponent::act(const Moment& moment) {
  if (policy_) return likeliest(logits_at(*policy_, moment), moment.position.legal(rules_));
  return greedy_[static_cast<int>(moment.position.table.trump)].act(moment.position);
}

SelfPlay::SelfPlay(const TrainingPlan& plan, const Weights& weights)
    : self_play_(plan.is_self_play()),
      rules_(without_target(plan.rules)),
      weights_(weights),
      gradient_(plan.rules),
      evaluator_(weights, self_play_ ? -1 : 0),
      opponent_(plan, rules_),
      solver_(rules_) {}

void SelfPlay::play(std::uint64_t seed, float temperature, std::span<const SolvedPlayoff> playoffs) {
  for (Network* network : gradient_.networks()) std::ranges::fill(network->parameters(), 0.0F);
  Rng rng(seed);
  std::vector<Run*> waiting;
  for (Run& run : runs_) {
    run.state = State::dealt(shuffled_deck(rng.next()), rules_, rng.below(2));
    run.gone = {};
    run.trail = {};
    run.learner = self_play_ ? -1 : 0;
    run.steps.clear();
    waiting.push_back(&run);
  }
  while (true) {
    std::erase_if(waiting, [this](Run* run) { return !reach_decision(*run); });
    if (waiting.empty()) break;
    for (const Run* run : waiting) {
      if (rng.below(kDecisionsPerBeliefExample) == 0) add_belief_examples(*run, rng);
    }
    if (hands_.size() >= kValueBatch) learn_belief();
    decide(waiting, temperature, rng);
  }
  learn_belief();
  learn_values();
  learn_playoffs(playoffs, rng);
}

// Plays forced passes and the frozen opponent. Returns false at the playoff.
bool SelfPlay::reach_decision(Run& run) {
  while (!run.state.table.in_playoff()) {
    if (run.state.legal(rules_) == bit_of(Action::kPass)) {
      run.apply(Action::kPass, rules_);
    } else if (run.learner == (run.state.player() ^ 1)) {
      run.apply(opponent_.act(run.moment()), rules_);
    } else {
      return true;
    }
  }
  return false;
}

void SelfPlay::decide(std::vector<Run*>& runs, float temperature, Rng& rng) {
  batch_.clear();
  for (const Run* run : runs) describe(run->state.position(run->state.player(), run->gone), batch_.add());
  weights_.policy.forward(batch_);

  decisions_.clear();
  afters_.clear();
  for (int i = 0; i < batch_.size(); ++i) {
    const State& state = runs[i]->state;
    const Actions legal = state.legal(rules_);
    Logits logits;
    read_logits(batch_.outputs(i), state.table.trump, logits);
    const Chances chances = softmax(logits, legal);
    Choice decision{runs[i], chances, draw_action(chances, legal, rng), 0, afters_.size()};
    for (const int id : BitsOf(legal)) {
      if (rng.fraction() >= chance_to_value(chances[id]) && id != id_of(decision.action)) continue;
      decision.valued |= Actions{1} << id;
      TracedState& after = afters_.emplace_back(*runs[i]);
      after.apply(action_with_id(id), rules_);
      // The playoff network knows the end of the last stock trick better.
      if (after.state.table.trick == kStockTricks - 1 && after.state.legal(rules_) == bit_of(Action::kPass))
        after.apply(Action::kPass, rules_);
    }
    decisions_.push_back(decision);
  }

  values_.resize(afters_.size());
  evaluator_.value(afters_, values_);
  for (std::size_t i = 0; i < afters_.size(); ++i)
    values_[i] += static_cast<float>(margin_so_far(afters_[i].state.table, rules_));
  for (int i = 0; i < batch_.size(); ++i) learn_policy(decisions_[i], batch_.outputs(i), temperature);
  weights_.policy.backward(batch_, gradient_.policy);
}

// Ascends the expected value over all valued actions, plus the entropy, and takes the drawn action.
void SelfPlay::learn_policy(const Choice& decision, std::span<float> outputs, float temperature) {
  const State& state = decision.run->state;
  const Chances& chances = decision.chances;
  const auto index_of = [&](int id) {
    return decision.first_value + count_bits(decision.valued & ((Actions{1} << id) - 1));
  };
  float covered = 0;
  float expected = 0;
  for (const int id : BitsOf(decision.valued)) {
    const float share = chances[id] / chance_to_value(chances[id]);
    covered += share;
    expected += share * values_[index_of(id)];
  }
  expected /= covered;

  const Actions legal = state.legal(rules_);
  Chances merit{};
  float mean_merit = 0;
  for (const int id : BitsOf(legal)) {
    merit[id] = -temperature * std::log(chances[id]);
    if ((decision.valued >> id & 1) != 0) {
      // A rare action also counts for the times that it is not valued.
      merit[id] +=
          reward_for(state.player(), values_[index_of(id)] - expected) / chance_to_value(chances[id]);
    }
    mean_merit += chances[id] * merit[id];
  }
  std::ranges::fill(outputs, 0.0F);
  for (const int id : BitsOf(legal)) {
    outputs[policy_output(action_with_id(id), state.table.trump)] =
        chances[id] * (mean_merit - merit[id]) / kPointsPerUnit;
  }

  const std::size_t chosen = index_of(id_of(decision.action));
  decision.run->steps.push_back({afters_[chosen], expected, values_[chosen]});
  decision.run->apply(decision.action, rules_);
}

void SelfPlay::add_belief_examples(const Run& run, Rng& rng) {
  const Position position = run.state.position(run.state.player(), run.gone);
  const Clues clues(run.moment());
  const Cards concealed = run.state.hands[position.seat ^ 1].concealed();
  Cards swapped = concealed;
  for (int swaps = 1 + rng.below(3); swaps > 0; --swaps) swapped = swap_one(swapped, position.unseen(), rng);
  for (const Cards hand : {concealed, swapped}) clues.describe(hand, hands_.add());
}

// Swaps are as likely one way as the other, so the network that best picks the true hand of the two gives
// the log of the true odds (conditional noise-contrastive estimation).
void SelfPlay::learn_belief() {
  weights_.belief.forward(hands_);
  for (int i = 0; i < hands_.size(); i += 2) {
    float& real = hands_.outputs(i)[0];
    float& fake = hands_.outputs(i + 1)[0];
    fake = 1 / (1 + std::exp(std::min(real - fake, 20.0F)));
    real = -fake;
  }
  weights_.belief.backward(hands_, gradient_.belief);
  hands_.clear();
}

// TD(lambda), with the luck of the policy's own draws taken out of the return.
void SelfPlay::learn_values() {
  afters_.clear();
  for (const Run& run : runs_) afters_.push_back(run);
  values_.resize(afters_.size());
  evaluator_.value(afters_, values_);
  solved_.clear();
  for (int i = 0; i < kSolvesPerBatch; ++i) {
    const State& state = afters_[i].state;
    const Playoff playoff = playoff_of(state);
    const int margin = playoff_margin(solver_, playoff, rules_, reward_for(state.player(), values_[i]));
    solved_.push_back({playoff.leader, playoff.other, playoff.trump, margin});
    values_[i] = reward_for(state.player(), static_cast<float>(margin));
  }

  std::vector<float> targets;
  batch_.clear();
  for (std::size_t i = 0; i < runs_.size(); ++i) {
    float outcome = values_[i] + static_cast<float>(margin_so_far(runs_[i].state.table, rules_));
    for (std::size_t left = runs_[i].steps.size(); left > 0; --left) {
      const Step& step = runs_[i].steps[left - 1];
      const State& after = step.after.state;
      if (!after.table.in_playoff()) {
        describe_both_hands(after, step.after.gone, after.player() == runs_[i].learner, batch_.add());
        targets.push_back(
            reward_for(after.player(), outcome - static_cast<float>(margin_so_far(after.table, rules_))));
      }
      outcome = step.expected + kLambda * (outcome - step.chosen);
    }
    if (batch_.size() < kValueBatch && i + 1 < runs_.size()) continue;
    fit(weights_.value, targets, gradient_.value);
    targets.clear();
  }
}

void SelfPlay::learn_playoffs(std::span<const SolvedPlayoff> playoffs, Rng& rng) {
  std::vector<float> targets;
  for (int i = 0; i < kPlayoffSamples && !playoffs.empty(); ++i) {
    const SolvedPlayoff& playoff = playoffs[rng.below(static_cast<int>(playoffs.size()))];
    describe_playoff(playoff.leader, playoff.other, playoff.trump, batch_.add());
    targets.push_back(static_cast<float>(playoff.margin));
  }
  fit(weights_.playoff, targets, gradient_.playoff);
}

// Least squares on what waits in the minibatch, which it then clears.
void SelfPlay::fit(const Network& network, std::span<const float> targets, Network& gradient) {
  network.forward(batch_);
  for (int i = 0; i < batch_.size(); ++i) batch_.outputs(i)[0] -= targets[i] / kPointsPerUnit;
  network.backward(batch_, gradient);
  batch_.clear();
}

}  // namespace pinochle
