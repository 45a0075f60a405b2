#include "pinochle/learn/luck.hpp"

#include "pinochle/learn/evaluator.hpp"

namespace pinochle {
namespace {

// `state` is about to draw, after `declaration`.
double luck_of_draw(const State& state, Action declaration, const Rules& rules, Evaluator& evaluator) {
  const int first = 2 * state.table.trick;
  std::vector<State> afters;
  for (int winners = first; winners < Stock::kUpcardSlot; ++winners) {
    for (int losers = first + 1; losers < Stock::kUpcardSlot; ++losers) {
      State& after = afters.emplace_back(state);
      for (const auto& [slot, from] : {std::pair(first, winners), std::pair(first + 1, losers)}) {
        const Card displaced = after.stock.at(slot);
        after.stock.set(slot, after.stock.at(from));
        after.stock.set(from, displaced);
      }
      after.apply(declaration, rules);
    }
  }
  std::vector<float> margins(afters.size());
  evaluator.value(afters, margins);
  double sum = 0;
  for (const float margin : margins) sum += margin;
  return margins.front() - sum / static_cast<double>(margins.size());
}

}  // namespace

double luck(const Deal& deal, const Weights& weights) {
  const Rules& rules = deal.rules();
  Evaluator evaluator(weights, rules);
  State state = State::dealt(deal.deck(), rules, deal.state().table.dealer, deal.start_scores());
  double total = 0;
  for (const Event& event : deal.history()) {
    // The last draw holds no chance: both hands leave only one card for it.
    if (!is_play(event.action) && event.action != Action::kExchange && state.table.trick < kStockTricks - 1) {
      total += luck_of_draw(state, event.action, rules, evaluator);
    }
    state.apply(event.action, rules);
  }
  return total;
}

}  // namespace pinochle
