#include "pinochle/learn/evaluator.hpp"

#include <bit>
#include <cmath>

#include "pinochle/search/endgame.hpp"

namespace pinochle {
namespace {

// Each suit's head has its six cards and its marriage. Trump's also has the other declarations.
constexpr int kHeadOutputs = 24;
constexpr auto kOutputs = [] {
  std::array<std::array<std::uint8_t, kActions>, kSuits> outputs{};
  for (int trump = 0; trump < kSuits; ++trump) {
    const auto head = [trump](Suit suit) { return kHeadOutputs * slot_of(suit, static_cast<Suit>(trump)); };
    for (int id = 0, declaration = kRanks + 1; id < kActions; ++id) {
      const int married = id - id_of(Action::kMarriageClubs);
      if (id < kFaces) {
        outputs[trump][id] = head(Card(id).suit()) + id % kRanks;
      } else {
        outputs[trump][id] =
            married >= 0 && married < kSuits ? head(static_cast<Suit>(married)) + kRanks : declaration++;
      }
    }
  }
  return outputs;
}();

bool can_value(const Table& table) {
  return !table.is_over() && (!table.in_playoff() || starts_playoff(table));
}

bool has_stopped(const Table& table, int until) {
  return table.is_over() || table.in_playoff() || table.trick > until ||
         (table.trick == until && table.phase == Phase::kMeld);
}

}  // namespace

int policy_output(Action action, Suit trump) { return kOutputs[static_cast<int>(trump)][id_of(action)]; }

Action likeliest(std::span<const float> outputs, Actions legal, Suit trump) {
  int best = std::countr_zero(legal);
  float top = outputs[policy_output(action_with_id(best), trump)];
  for (const int id : BitsOf(legal)) {
    const float logit = outputs[policy_output(action_with_id(id), trump)];
    best = logit > top ? id : best;
    top = std::max(top, logit);
  }
  return action_with_id(best);
}

Chances softmax(std::span<const float> outputs, Actions legal, Suit trump) {
  // The floor keeps every chance positive, and clear of slow denormal numbers.
  constexpr float kLowest = -30;
  const float top = outputs[policy_output(likeliest(outputs, legal, trump), trump)];
  Chances chances{};
  float sum = 0;
  for (const int id : BitsOf(legal)) {
    chances[id] = std::exp(std::max(kLowest, outputs[policy_output(action_with_id(id), trump)] - top));
    sum += chances[id];
  }
  for (const int id : BitsOf(legal)) chances[id] /= sum;
  return chances;
}

Action draw_action(const Chances& chances, Actions legal, Rng& rng) {
  float left = rng.fraction();
  for (const int id : BitsOf(legal)) {
    left -= chances[id];
    if (left < 0) return action_with_id(id);
  }
  return action_with_id(std::countr_zero(legal));
}

std::span<const float> Evaluator::outputs_for(const Position& position) {
  policy_.clear();
  describe(position, policy_.add());
  weights_.policy.forward(policy_);
  return policy_.outputs(0);
}

Chances Evaluator::chances(const Position& position) {
  return softmax(outputs_for(position), position.legal(rules_), position.table.trump);
}

Action Evaluator::act(const Position& position) {
  return likeliest(outputs_for(position), position.legal(rules_), position.table.trump);
}

void Evaluator::play(std::span<State> states, int until, std::span<int> moves) {
  gone_.clear();
  for (const State& state : states) gone_.push_back(state.gone());
  const auto apply = [&](std::size_t i, Action action) {
    if (is_play(action)) gone_[i].add(card_of(action));
    states[i].apply(action, rules_);
    ++moves[i];
  };
  do {
    policy_.clear();
    waiting_.clear();
    for (std::size_t i = 0; i < states.size(); ++i) {
      const State& state = states[i];
      if (!has_stopped(state.table, until) && state.legal(rules_) == bit_of(Action::kPass))
        apply(i, Action::kPass);
      if (has_stopped(state.table, until)) continue;
      describe(state.position(state.player(), gone_[i]), policy_.add());
      waiting_.push_back(i);
    }
    weights_.policy.forward(policy_);
    decisions_ += policy_.size();
    for (int sample = 0; sample < policy_.size(); ++sample) {
      const State& state = states[waiting_[sample]];
      apply(waiting_[sample], likeliest(policy_.outputs(sample), state.legal(rules_), state.table.trump));
    }
  } while (!waiting_.empty());
}

void Evaluator::value(std::span<const State> states, std::span<float> margins, int marked) {
  value_.clear();
  playoff_.clear();
  for (const State& state : states) {
    if (!can_value(state.table)) continue;
    if (state.table.in_playoff()) {
      describe_playoff(state.hands[state.player()].held, state.hands[state.player() ^ 1].held,
                       state.table.trump, playoff_.add());
    } else {
      describe_both_hands(state, state.player() == marked, value_.add());
    }
  }
  weights_.value.forward(value_);
  weights_.playoff.forward(playoff_);
  int next_value = 0;
  int next_playoff = 0;
  for (std::size_t i = 0; i < states.size(); ++i) {
    margins[i] = 0;
    if (!can_value(states[i].table)) continue;
    const float own =
        states[i].table.in_playoff() ? playoff_.outputs(next_playoff++)[0] : value_.outputs(next_value++)[0];
    margins[i] = kPointsPerUnit * (states[i].player() == 0 ? own : -own);
  }
}

}  // namespace pinochle
