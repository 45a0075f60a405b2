#include "analysis/best_response.hpp"

#include <catch2/catch_test_macros.hpp>
#include <map>

#include "belief/particles.hpp"
#include "rollouts/greedy.hpp"
#include "solver/endgame.hpp"
#include "support/deals.hpp"
#include "support/pasts.hpp"

namespace pinochle::testing {
namespace {

Action nth_legal(Actions legal, int index) {
  return action_with_id(nth_bit(legal, index % count_bits(legal)));
}

TEST_CASE("A planted leak: leads that give the trumps away are read") {
  // Its lead is the card whose place in its hand is the number of its trumps.
  const Behaviour teller = [](const View& view) -> std::optional<Action> {
    if (view.position.table.phase != Phase::kLead) return {};
    return nth_legal(view.legal(), trumps_in(view.position.own.held, view.position.table));
  };
  Rng rng(1);
  std::array<double, 2> errors{};
  for (int i = 0; i < 10; ++i) {
    Deal deal(shuffled_deck(rng.next()), {}, 0);
    // Player 0 ducks where it can, and so sees many leads.
    while (deal.state().table.trick < 4 || deal.player() == 1) {
      const Faces winners = beaters(deal.state().table.led, deal.state().table.trumps());
      const Actions ducks = deal.state().table.phase == Phase::kReply ? deal.legal() & ~Actions{winners} : 0;
      const Action any = action_with_id(rng.pick(deal.player() == 0 && ducks != 0 ? ducks : deal.legal()));
      deal.apply(deal.player() == 1 ? teller(deal.view(1)).value_or(any) : any);
    }
    const View view = deal.view(0);
    const Table& table = view.position.table;
    for (const bool knows : {false, true}) {
      SimulatedOpponent opponent(view, knows ? teller : [](const View&) { return std::optional<Action>(); });
      Particles particles(view, opponent);
      particles.start(std::vector(4, view.sample(0).deck()), rng);
      particles.stir(200);
      for (int round = 0; round < 20; ++round) {
        particles.stir(25);
        particles.reconsider();
        for (int particle = 0; particle < particles.size(); ++particle) {
          errors[knows ? 1 : 0] += std::pow(trumps_in(particles.concealed(particle), table) -
                                                trumps_in(deal.state().hands[1].concealed(), table),
                                            2);
        }
      }
    }
  }
  CHECK(errors[1] < 0.6 * errors[0]);
}

// Player 0's final margin if they play as well as can be against this behaviour, which may give no answer.
int exact_margin(Deal deal, const Behaviour& behaviour) {
  while (!deal.is_over() && deal.player() == 1)
    deal.apply(behaviour(deal.view(1)).value_or(nth_legal(deal.legal(), 0)));
  if (deal.is_over()) return deal.scores()[0] - deal.scores()[1];
  int most = INT32_MIN;
  for (const int id : BitsOf(deal.legal())) {
    Deal next = deal;
    next.apply(action_with_id(id));
    most = std::max(most, exact_margin(next, behaviour));
  }
  return most;
}

TEST_CASE("In the playoff the response is exact near the end, and never worse than the solver") {
  const Behaviour greedy = [](const View& view) { return greedy_action(view.position, view.rules); };
  Rng rng(2);
  int gained = 0;
  for (int i = 0; i < 16; ++i) {
    const Deal start = deal_at(i % 2 == 0 ? 19 : 15, 0, rng);
    Deal deal = start;
    while (!deal.is_over())
      deal.apply(deal.player() == 0 ? playoff_response(deal, greedy)
                                    : greedy_action(deal.view(1).position, {}));
    const int margin = deal.scores()[0] - deal.scores()[1];
    const int solved = margin_so_far(solved_table(thread_solver({}), start.state(), {}), {});
    REQUIRE(margin >= solved);
    gained += margin - solved;
    if (i % 2 == 0) REQUIRE(margin == exact_margin(start, greedy));
  }
  CHECK(gained > 0);
}

// The target has played at random, leads to trick 12 by a rule of its hand, and passes. So one reply is left
// to choose, in at most 13 worlds, and the solver gives its exact worth in each.
TEST_CASE("A tiny game: the response to the last lead of the stock is the exact best one") {
  const Behaviour target = [](const View& view) -> std::optional<Action> {
    const Position& position = view.position;
    if (position.table.phase == Phase::kMeld) return Action::kPass;
    if (position.table.trick < kStockTricks - 1) return {};
    return nth_legal(view.legal(), Rng(position.own.held.bits()).below(kHandSize));
  };
  ResponsePlan plan;
  plan.own = Weights::cached(PINOCHLE_WEIGHTS);
  plan.behaviour = target;
  plan.iterations = 2000;
  const Rules rules;
  Rng rng(3);
  double regret = 0;
  double regret_unread = 0;
  for (int games = 0; games < 8;) {
    Deal deal(shuffled_deck(rng.next()));
    while (deal.state().table.trick < kStockTricks - 1)
      deal.apply(deal.state().table.phase == Phase::kMeld ? Action::kPass
                                                          : action_with_id(rng.pick(deal.legal())));
    // With nothing to declare, the searcher has no later choice.
    const Actions melds =
        declarations_in(deal.state().hands[0], deal.state().table.trump, deal.state().stock.upcard(), false);
    if (deal.player() == 0 || melds != bit_of(Action::kPass)) continue;
    ++games;
    const Action lead = target(deal.view(1)).value_or(Action::kPass);
    deal.apply(lead);
    struct Odds {
      State world;
      std::array<double, 2> by_reading{};
    };
    std::map<std::uint64_t, Odds> worlds;
    for_fitting_deals(deal, 60'000, rng, [&](const Deal& fitting, const std::vector<Deal>& choices) {
      double odds = 1;
      for (const Deal& choice : std::span(choices).first(choices.size() - 1))
        odds /= choice.state().table.phase == Phase::kMeld ? 1 : count_bits(choice.legal());
      Odds& known = worlds[fitting.state().hands[1].held.bits()];
      known.world = fitting.state();
      known.by_reading[0] += odds;
      known.by_reading[1] += target(choices.back().view(1)) == lead ? odds : 0;
    });
    std::array<std::map<int, double>, 2> worths;
    double total = 0;
    for (const auto& [hand, odds] : worlds) {
      total += odds.by_reading[1];
      for (const int id : BitsOf(deal.legal())) {
        State state = odds.world;
        for (const Action action : {action_with_id(id), Action::kPass}) state.apply(action, rules);
        const int margin = margin_so_far(solved_table(thread_solver(rules), state, rules), rules);
        for (const int reads : {0, 1}) worths[reads][id] += odds.by_reading[reads] * margin;
      }
    }
    REQUIRE(total > 0);
    const auto best_by = [&](int reads) {
      return std::ranges::max_element(worths[reads], {}, [](const auto& one) { return one.second; })->first;
    };
    const auto regret_of = [&](int id) { return (worths[1][best_by(1)] - worths[1][id]) / total; };
    regret += regret_of(id_of(best_response(deal.view(0), plan, 1)));
    regret_unread += regret_of(best_by(0));
  }
  CHECK(regret < 2);
  CHECK(regret_unread > 10);
}

}  // namespace
}  // namespace pinochle::testing
