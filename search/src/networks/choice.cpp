#include "networks/choice.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <list>

namespace pinochle {

Action likeliest(const Logits& logits, Actions legal) {
  int best = std::countr_zero(legal);
  float top = logits[best];
  for (const int id : BitsOf(legal)) {
    best = logits[id] > top ? id : best;
    top = std::max(top, logits[id]);
  }
  return action_with_id(best);
}

Chances softmax(const Logits& logits, Actions legal) {
  // The floor keeps every chance positive, and clear of slow denormal numbers.
  constexpr float kLowest = -30;
  const float top = logits[id_of(likeliest(logits, legal))];
  Chances chances{};
  float sum = 0;
  for (const int id : BitsOf(legal)) sum += chances[id] = std::exp(std::max(kLowest, logits[id] - top));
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

Logits logits_at(Evaluator& evaluator, const Moment& moment) {
  Logits logits{};
  evaluator.policy({&moment, 1}, {&logits, 1});
  return logits;
}

std::shared_ptr<Evaluator> thread_evaluator(const std::shared_ptr<const Model>& model, const Rules& rules) {
  struct Entry {
    std::shared_ptr<const Model> model;
    Rules rules;
    std::shared_ptr<Evaluator> evaluator;
  };
  constexpr std::size_t kKept = 4;
  thread_local std::list<Entry> entries;
  if (!model) return nullptr;
  for (const Entry& entry : entries) {
    if (entry.model == model && entry.rules == rules) return entry.evaluator;
  }
  if (entries.size() == kKept) entries.pop_front();
  return entries.emplace_back(Entry{model, rules, model->evaluator(rules)}).evaluator;
}

}  // namespace pinochle
