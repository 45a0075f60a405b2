#include "analysis/luck.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "rollouts/guided_rollouts.hpp"
#include "rollouts/opponent.hpp"
#include "solver/endgame.hpp"

namespace pinochle {
namespace {

// The last draw holds no chance: both hands leave only one card for it.
constexpr int kLastChanceDraw = kStockTricks - 2;

void swap_slots(Stock& stock, int one, int other) {
  const Card displaced = stock.at(one);
  stock.set(one, stock.at(other));
  stock.set(other, displaced);
}

void shuffle_from(int first_slot, Stock& stock, Rng& rng) {
  for (int slot = first_slot; slot < Stock::kUpcardSlot; ++slot)
    swap_slots(stock, slot, slot + rng.below(Stock::kUpcardSlot - slot));
}

// The world after the declaration and each pair of cards that could be drawn. The first is the real one.
std::vector<TracedState> after_every_draw(const TracedState& world, Action declaration, const Rules& rules) {
  const int first = 2 * world.state.table.trick;
  std::vector<TracedState> afters;
  for (int winners = first; winners < Stock::kUpcardSlot; ++winners) {
    for (int losers = first + 1; losers < Stock::kUpcardSlot; ++losers) {
      Stock& stock = afters.emplace_back(world).state.stock;
      swap_slots(stock, first, winners);
      swap_slots(stock, first + 1, losers);
      afters.back().apply(declaration, rules);
    }
  }
  return afters;
}

std::vector<float> margins_to_come(std::span<const TracedState> worlds, Evaluator& evaluator) {
  std::vector<float> margins(worlds.size());
  evaluator.value(worlds, margins);
  return margins;
}

double mean_of(std::span<const float> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double luck_of_first(std::span<const float> worths) { return worths.front() - mean_of(worths); }

TracedState start_of(const Deal& deal, const Deck& deck, const Rules& rules) {
  return {State::dealt(deck, rules, deal.state().table.dealer, deal.start_scores()), {}, {}};
}

// The stand-ins that are not the policy.
class PlainPlayers final : public Opponent {
 public:
  PlainPlayers(const std::array<StandIn, 2>& stand_ins, const Rules& rules)
      : Opponent(0, {{.temperature = 0}}), stand_ins_(stand_ins), rules_(rules) {}

  bool plays(int seat) const override { return stand_ins_[seat].kind != StandIn::kPolicy; }
  void policy(std::span<const TracedState> worlds, std::span<Logits> logits) override {
    for (std::size_t i = 0; i < worlds.size(); ++i) {
      const Position position = worlds[i].moment().position;
      logits[i].fill(0);
      logits[i][stand_ins_[position.seat].kind == StandIn::kGreedy
                    ? id_of(greedy(position))
                    : Rng(position.hash()).pick(position.legal(rules_))] = 1;
    }
  }
  Action greedy(const Position& position) {
    std::optional<Greedy>& own = greedy_[static_cast<int>(position.table.trump)];
    if (!own) own.emplace(rules_, position.table.trump);
    return own->act(position);
  }

 private:
  std::array<StandIn, 2> stand_ins_;
  const Rules& rules_;
  std::array<std::optional<Greedy>, kSuits> greedy_;
};

// Each term is a worth after what came, less an unbiased estimate of the same worth's mean before it came.
class Reckoner {
 public:
  Reckoner(const Deal& deal, const Model& model, const std::array<StandIn, 2>& stand_ins)
      : deal_(deal),
        game_(deal.rules()),
        rules_(game_.rules()),
        evaluator_(model.evaluator(rules_)),
        stand_ins_(stand_ins),
        players_(stand_ins, rules_) {}

  double of_first_hands(const TracedState& world) {
    constexpr int kOtherDecks = 2048;
    Rng rng(world.moment().position.hash());
    const auto any_deal = [&] { return start_of(deal_, shuffled_deck(rng.next()), rules_); };
    std::vector<TracedState> others(kOtherDecks);
    std::ranges::generate(others, any_deal);
    const double seen = worths({&world, 1}).front() - mean_of(worths(others));
    return seen + overlooked(rng, [&](bool is_real) {
             TracedState dealt = is_real ? world : any_deal();
             shuffle_from(0, dealt.state.stock, rng);
             return dealt;
           });
  }

  double of_draw(const TracedState& world, Action declaration) {
    std::vector<TracedState> afters = after_every_draw(world, declaration, rules_);
    const int trick = world.state.table.trick;
    if (trick == kLastChanceDraw) return luck_of_first(played_out(afters));
    Rng rng(world.moment().position.hash());
    return luck_of_first(worths(afters)) + overlooked(rng, [&](bool is_real) {
             TracedState after = afters[is_real ? 0 : rng.below(static_cast<int>(afters.size()))];
             shuffle_from(2 * trick + 2, after.state.stock, rng);
             return after;
           });
  }

  double of_even_choice(const TracedState& world, Action chosen) {
    std::vector<TracedState> afters(1, world);
    afters.front().apply(chosen, rules_);
    for (const int id : BitsOf(world.state.legal(rules_) & ~bit_of(chosen)))
      afters.emplace_back(world).apply(action_with_id(id), rules_);
    return luck_of_first(worths(afters));
  }

 private:
  // The final margin, by the network.
  std::vector<float> worths(std::span<const TracedState> worlds) {
    std::vector<float> margins = margins_to_come(worlds, *evaluator_);
    for (std::size_t i = 0; i < worlds.size(); ++i)
      margins[i] += static_cast<float>(margin_so_far(worlds[i].state.table, rules_));
    return margins;
  }

  // By how much rollouts find the network wrong in real worlds, less the same in any.
  template <class Sample>
  double overlooked(Rng& rng, Sample sample) {
    constexpr int kRollouts = 192;
    constexpr int kHorizon = 3;
    std::vector<TracedState> worlds;
    worlds.reserve(2 * static_cast<std::size_t>(kRollouts));
    for (int i = 0; i < 2 * kRollouts; ++i) worlds.push_back(sample(i < kRollouts));
    std::vector<float> errors = worths(worlds);
    std::vector<Outcome> outcomes(worlds.size());
    GuidedRollouts(Rollouts(game_, deal_.state().table.trump, {.policy = RolloutPolicy::kPolicy}),
                   {.value = true, .horizon = kHorizon, .opponent = &players_},
                   *evaluator_)(worlds, outcomes, rng);
    for (std::size_t i = 0; i < worlds.size(); ++i)
      errors[i] = static_cast<float>(game_.shown(outcomes[i].reward)) - errors[i];
    return mean_of(std::span(errors).first(kRollouts)) - mean_of(std::span(errors).last(kRollouts));
  }

  // The final margins, to the last card.
  std::vector<float> played_out(std::span<TracedState> worlds) {
    PolicyPlay(*evaluator_, rules_, &players_)(worlds, kStockTricks);
    Solver& solver = thread_solver(rules_);
    std::vector<float> margins;
    for (TracedState& world : worlds) {
      const State& state = world.state;
      while (!state.is_over() && !(stand_ins_[0].solves && stand_ins_[1].solves)) {
        world.apply(stand_ins_[state.player()].solves ? play_of(solver.best(playoff_of(state)))
                                                      : players_.greedy(world.moment().position),
                    rules_);
      }
      margins.push_back(static_cast<float>(margin_so_far(solved_table(solver, state, rules_), rules_)));
    }
    return margins;
  }

  const Deal& deal_;
  PinochleGame game_;
  const Rules& rules_;  // without a target
  std::unique_ptr<Evaluator> evaluator_;
  std::array<StandIn, 2> stand_ins_;
  PlainPlayers players_;
};

bool leads_to_chance(const TracedState& world, Action action, const Rules& rules) {
  return rules.leads_to_draw(action) && world.state.table.trick <= kLastChanceDraw;
}

}  // namespace

double luck(const Deal& deal, const Model& model, int first_trick) {
  const Rules& rules = deal.rules();
  const std::unique_ptr<Evaluator> evaluator = model.evaluator(without_target(rules));
  TracedState world = start_of(deal, deal.deck(), rules);
  double total = 0;
  for (const Event& event : deal.history()) {
    if (world.state.table.trick >= first_trick && leads_to_chance(world, event.action, rules))
      total += luck_of_first(margins_to_come(after_every_draw(world, event.action, rules), *evaluator));
    world.apply(event.action, rules);
  }
  return total;
}

double whole_luck(const Deal& deal, const Model& model, const std::array<StandIn, 2>& stand_ins,
                  bool shuffled) {
  const Rules rules = without_target(deal.rules());
  Reckoner reckoner(deal, model, stand_ins);
  TracedState world = start_of(deal, deal.deck(), rules);
  double total = shuffled ? reckoner.of_first_hands(world) : 0;
  for (int step = 0; const Event& event : deal.history()) {
    if (world.state.table.in_playoff()) break;
    if (stand_ins[event.player].kind == StandIn::kRandom)
      total += reckoner.of_even_choice(world, event.action);
    // A declaration that wins the match draws nothing.
    const bool ends = ++step == deal.history().size() && deal.is_over();
    if (leads_to_chance(world, event.action, rules) && !ends) total += reckoner.of_draw(world, event.action);
    world.apply(event.action, rules);
  }
  return total;
}

}  // namespace pinochle
