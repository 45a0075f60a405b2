#include "analysis/luck.hpp"

#include <vector>

#include "pinochle/search/objective.hpp"

namespace pinochle {
namespace {

// `world` is about to draw, after `declaration`.
double luck_of_draw(const TracedState& world, Action declaration, const Rules& rules, Evaluator& evaluator) {
  const int first = 2 * world.state.table.trick;
  std::vector<TracedState> afters;
  for (int winners = first; winners < Stock::kUpcardSlot; ++winners) {
    for (int losers = first + 1; losers < Stock::kUpcardSlot; ++losers) {
      Stock& stock = afters.emplace_back(world).state.stock;
      for (const auto& [slot, from] : {std::pair(first, winners), std::pair(first + 1, losers)}) {
        const Card displaced = stock.at(slot);
        stock.set(slot, stock.at(from));
        stock.set(from, displaced);
      }
      afters.back().apply(declaration, rules);
    }
  }
  std::vector<float> margins(afters.size());
  evaluator.value(afters, margins);
  double sum = 0;
  for (const float margin : margins) sum += margin;
  return margins.front() - sum / static_cast<double>(margins.size());
}

}  // namespace

double luck(const Deal& deal, const Model& model) {
  const Rules& rules = deal.rules();
  const std::unique_ptr<Evaluator> evaluator = model.evaluator(without_target(rules));
  TracedState world{State::dealt(deal.deck(), rules, deal.state().table.dealer, deal.start_scores()), {}, {}};
  double total = 0;
  for (const Event& event : deal.history()) {
    // The last draw holds no chance: both hands leave only one card for it.
    if (rules.leads_to_draw(event.action) && world.state.table.trick < kStockTricks - 1)
      total += luck_of_draw(world, event.action, rules, *evaluator);
    world.apply(event.action, rules);
  }
  return total;
}

}  // namespace pinochle
