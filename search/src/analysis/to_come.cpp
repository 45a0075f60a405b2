#include "analysis/to_come.hpp"

#include <stdexcept>
#include <string>
#include <vector>

#include "fast/lane_margins.hpp"
#include "networks/choice.hpp"
#include "pinochle/notation.hpp"
#include "rollouts/policy_play.hpp"
#include "solver/endgame.hpp"

namespace pinochle {
namespace {

void check_actions(std::span<const Deal> deals, std::span<const Action> actions) {
  Actions wanted = 0;
  for (const Action action : actions) wanted |= bit_of(action);
  for (std::size_t row = 0; row < deals.size(); ++row) {
    const Actions legal = deals[row].legal();
    if ((wanted & ~legal) == 0) continue;
    throw std::invalid_argument(to_text(action_with_id(std::countr_zero(wanted & ~legal))) +
                                " is not legal in world " + std::to_string(row) + ", which " +
                                (legal == 0 ? "is over" : "may choose from " + actions_to_text(legal)));
  }
}

}  // namespace

void Slice::roll_out(const RolloutPlan& plan, std::span<const std::uint32_t> luck, std::span<float> to_come,
                     std::span<int> moves, const Poll& poll) const {
  const PinochleGame game(rules);
  std::vector<TracedState> played;
  if (plan.model) {
    played.assign(worlds.begin(), worlds.end());
    const std::shared_ptr<Evaluator> evaluator = thread_evaluator(plan.model, game.rules());
    PolicyPlay(*evaluator, game.rules())(played, kStockTricks);
    for (std::size_t i = 0; i < worlds.size(); ++i)
      moves[i] += played[i].trail.size() - worlds[i].trail.size();
  }
  std::array<FinalMargin, kLongest> ends;
  play_to_the_end(game, plan.options, plan.model ? played : worlds, luck, ends, poll);
  for (std::size_t i = 0; i < worlds.size(); ++i) {
    const Table& table = worlds[i].state.table;
    const int gained = ends[i].points - margin_so_far(table, rules);
    to_come[i] = static_cast<float>(table.player == 0 ? gained : -gained);
    moves[i] += ends[i].moves;
  }
}

void Slice::value(const std::shared_ptr<const Model>& model, std::span<float> to_come,
                  const Poll& poll) const {
  const Rules endless = without_target(rules);
  thread_evaluator(model, endless)->value(worlds, to_come);
  for (std::size_t i = 0; i < worlds.size(); ++i) {
    const State& state = worlds[i].state;
    if (!state.is_over() && !Evaluator::has_value(state.table)) {
      if (poll) poll();
      const Table end = solved_table(thread_solver(endless), state, endless);
      to_come[i] = static_cast<float>(margin_so_far(end, rules) - margin_so_far(state.table, rules));
    }
    to_come[i] = reward_for(state.player(), to_come[i]);
  }
}

void roll_out_deals(std::span<const Deal> deals, std::span<const Action> actions, const RolloutPlan& plan,
                    std::uint64_t seed, std::span<float> to_come, const Poll& poll) {
  check_actions(deals, actions);
  const std::size_t columns = std::max<std::size_t>(actions.size(), 1);
  std::vector<TracedState> starts;
  std::vector<TracedState> worlds;
  std::array<std::uint32_t, Slice::kLongest> luck{};
  std::array<float, Slice::kLongest> later{};
  std::array<int, Slice::kLongest> moves{};
  const auto rules_of = [&](std::size_t row) -> const Rules& { return deals[row].rules(); };
  in_slices_by_rules(deals.size(), rules_of, poll, [&](std::size_t first, std::size_t count) {
    const Rules rules = without_target(rules_of(first));
    starts.clear();
    for (std::size_t i = 0; i < count; ++i) {
      const Deal& deal = deals[first + i];
      starts.push_back({deal.state(), deal.state().gone(), Trail(deal.history())});
      luck[i] = static_cast<std::uint32_t>(derive_seed(seed, first + i));
    }
    for (std::size_t column = 0; column < columns; ++column) {
      if (poll) poll();
      worlds = starts;
      for (std::size_t i = 0; i < count && !actions.empty(); ++i) worlds[i].apply(actions[column], rules);
      moves = {};
      Slice{rules, worlds}.roll_out(plan, luck, later, moves, poll);
      for (std::size_t i = 0; i < count; ++i) {
        const Table& before = starts[i].state.table;
        const Table& after = worlds[i].state.table;
        const auto at_once = static_cast<float>(margin_so_far(after, rules) - margin_so_far(before, rules));
        // Adding zero turns -0 into 0.
        to_come[(first + i) * columns + column] =
            reward_for(before.player, at_once + reward_for(after.player, later[i])) + 0.0F;
      }
    }
  });
}

}  // namespace pinochle
