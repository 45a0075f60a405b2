#include "analysis/best_response.hpp"

#include <limits>
#include <stdexcept>

#include "agents/deal_memory.hpp"
#include "agents/searcher.hpp"
#include "networks/small_evaluator.hpp"
#include "solver/endgame.hpp"

namespace pinochle {
namespace {

constexpr int kCardsTriedInFull = 5;

// A response's value network was trained to tell its own seat from the target's.
class ResponseModel final : public Model {
 public:
  ResponseModel(const Weights& weights, int seat) : weights_(weights), seat_(seat) {}

  std::unique_ptr<Evaluator> evaluator(const Rules& /*rules*/) const override {
    return std::make_unique<SmallEvaluator>(weights_, seat_);
  }

 private:
  const Weights& weights_;
  int seat_;
};

Action solvers_card(const Deal& deal) {
  return play_of(thread_solver(deal.rules()).best(playoff_of(deal.state())));
}

// The final margin for `seat` after this card.
int margin_after(Deal deal, Action card, int seat, const Behaviour& behaviour, bool in_full) {
  deal.apply(card);
  while (!deal.is_over()) {
    const Actions legal = deal.legal();
    if (count_bits(legal) == 1) {
      deal.apply(action_with_id(std::countr_zero(legal)));
    } else if (deal.player() != seat) {
      const std::optional<Action> action = behaviour(deal.view(seat ^ 1));
      deal.apply(action && (legal & bit_of(*action)) != 0 ? *action : solvers_card(deal));
    } else if (!in_full) {
      deal.apply(solvers_card(deal));
    } else {
      int most = std::numeric_limits<int>::min();
      for (const int id : BitsOf(legal))
        most = std::max(most, margin_after(deal, action_with_id(id), seat, behaviour, true));
      return most;
    }
  }
  return deal.scores()[seat] - deal.scores()[seat ^ 1];
}

// The gentler types only ease the particles' way.
std::vector<OpponentType> types_around(OpponentType type) {
  if (type.temperature > ResponsePlan::kExact.temperature) return {type};
  type.odds = 30;
  return {type, {0.8F, 0.003F, 2}, {2, 0.02F, 1}};
}

}  // namespace

Action playoff_response(const Deal& deal, const Behaviour& behaviour, const Poll& poll) {
  const int seat = deal.player();
  const bool in_full = deal.state().hands[seat].held.size() <= kCardsTriedInFull;
  Action best = solvers_card(deal);
  int most = margin_after(deal, best, seat, behaviour, in_full);
  for (const int id : BitsOf(deal.legal() & ~bit_of(best))) {
    if (poll) poll();
    const int margin = margin_after(deal, action_with_id(id), seat, behaviour, in_full);
    if (margin > most) best = action_with_id(id);
    most = std::max(most, margin);
  }
  return best;
}

Action best_response(const View& view, const ResponsePlan& plan, std::uint64_t seed, const Poll& poll) {
  check_turn(view);
  if (view.is_typed()) throw std::invalid_argument("a best response needs the deal's history");
  const Actions legal = view.legal();
  const int seat = view.position.seat;
  if (count_bits(legal) == 1) return action_with_id(std::countr_zero(legal));
  if (view.position.table.in_playoff()) {
    const Deal deal = view.sample(0);
    return plan.errs_in_playoff ? playoff_response(deal, plan.behaviour, poll) : solvers_card(deal);
  }
  std::shared_ptr<const Model> model = plan.own;
  if (plan.own_are_trained_response) model = std::make_shared<ResponseModel>(*plan.own, seat);
  DealMemory memory;
  const Turn turn{view, nullptr, model, seed, poll, memory};
  Decision decision(turn, Objective::kPoints, legal, false);
  // The large networks are shown the target, as they are in play.
  const std::shared_ptr<Evaluator> likeness = thread_evaluator(plan.likeness, view.rules);
  std::unique_ptr<Opponent> target;
  if (likeness) {
    target = std::make_unique<PolicyOpponent>(seat ^ 1, types_around(plan.type), *likeness);
  } else {
    target = std::make_unique<SimulatedOpponent>(view, plan.behaviour);
  }
  decision.opponent = target.get();
  SearchOptions options = SearchOptions::strongest();
  options.iterations = plan.iterations;
  return best_of(compare_actions(decision, options, true));
}

}  // namespace pinochle
