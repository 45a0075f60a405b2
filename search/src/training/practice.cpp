#include "training/practice.hpp"

#include <limits>
#include <stdexcept>

#include "networks/choice.hpp"
#include "networks/small_evaluator.hpp"
#include "pinochle/sampler.hpp"
#include "pinochle/search/parallel.hpp"
#include "rollouts/guided_rollouts.hpp"
#include "rollouts/traced_game.hpp"
#include "solver/endgame.hpp"
#include "training/deal_mix.hpp"

namespace pinochle {
namespace {

constexpr int kLongestHeadStart = 30;  // about a deal's decisions
constexpr int kOrdersOfStock = 2;
constexpr int kDealsPerSolve = 3;  // in the rest, the critic stands in for the solver

std::optional<Action> legal_action(const State& state, const Rules& rules, std::int64_t slotted) {
  if (slotted < 0 || slotted >= kActions) return {};
  const Action action = action_with_id(large::slotted(static_cast<int>(slotted), state.table.trump));
  return (state.legal(rules) & bit_of(action)) != 0 ? std::optional(action) : std::nullopt;
}

TracedState world_after(TracedState world, Action action, const Rules& rules) {
  world.apply(action, rules);
  // The last draw holds no chance, and a playoff is judged better than the pass before it.
  if (world.state.table.trick == kStockTricks - 1 && world.state.legal(rules) == bit_of(Action::kPass))
    world.apply(Action::kPass, rules);
  return world;
}

}  // namespace

void Practice::Slot::apply(Action action) {
  deal.apply(action);
  world.apply(action, rules());
}

Practice::Practice(Plan plan) : plan_(std::move(plan)) {
  plan_.threads = std::min(plan_.threads, plan_.size);
  for (int thread = 0; thread < plan_.threads; ++thread)
    evaluators_.push_back(std::make_unique<SmallEvaluator>(*plan_.base));
  for (int row = 0; row < plan_.size; ++row)
    slots_.push_back({Rng(derive_seed(plan_.seed, row)), Deal(shuffled_deck(0)), {}});
  // Head starts spread the deals over the tricks, so that each batch has some of all.
  in_shares([this](std::size_t /*first*/, std::span<Slot> slots, Evaluator& evaluator) {
    for (Slot& slot : slots) {
      deal(slot);
      for (int left = slot.rng.below(kLongestHeadStart); left > 0; --left) {
        slot.apply(likeliest(logits_at(evaluator, slot.world.moment()), slot.deal.legal()));
        reach_decision(slot);
        if (slot.has_ended()) deal(slot);
      }
    }
  });
}

void Practice::in_shares(const std::function<void(std::size_t, std::span<Slot>, Evaluator&)>& work) {
  run_on_threads(plan_.threads, nullptr, [&](int thread, const Poll& /*poll*/) {
    const std::size_t first = slots_.size() * thread / plan_.threads;
    work(first, std::span(slots_).subspan(first, slots_.size() * (thread + 1) / plan_.threads - first),
         *evaluators_[thread]);
  });
}

std::shared_ptr<Evaluator> Practice::small_for(const Slot& slot) const {
  return thread_evaluator(plan_.base, without_target(slot.rules()));
}

void Practice::deal(Slot& slot) const {
  do {
    slot.deal = training_deal(plan_.rules, slot.rng);
    slot.world = {slot.deal.state(), {}, {}};
    slot.opponent_seed = slot.rng.next();
    slot.needs_critic =
        plan_.opponent || large::plays_for_match(slot.world.state.table, slot.rules()) ||
        without_target(plan_.base->small_for(slot.rules()).rules) != without_target(slot.rules());
    reach_decision(slot);
  } while (slot.has_ended());
}

// Plays forced passes and the opponent.
void Practice::reach_decision(Slot& slot) const {
  while (!slot.has_ended()) {
    if (plan_.opponent && slot.deal.player() == 1) {
      slot.apply(plan_.opponent(slot.deal, slot.opponent_seed));
    } else if (slot.deal.legal() == bit_of(Action::kPass)) {
      slot.apply(Action::kPass);
    } else {
      return;
    }
  }
}

void Practice::observe(const Decisions& out) {
  in_shares([&](std::size_t first, std::span<Slot> slots, Evaluator& evaluator) {
    std::vector<Moment> moments;
    for (const Slot& slot : slots) moments.push_back(slot.world.moment());
    std::vector<Logits> logits(slots.size());
    evaluator.policy(moments, logits);
    for (std::size_t i = 0; i < slots.size(); ++i) {
      const std::size_t row = first + i;
      const State& state = slots[i].world.state;
      const Rules& rules = slots[i].rules();
      const Actions legal = state.legal(rules);
      const Suit trump = state.table.trump;
      const large::Points guess = large::first_guess(logits[i], legal, trump);
      constexpr std::size_t kWidth = large::kPolicyInputs.size();
      large::describe_for_policy(moments[i], rules, guess, out.inputs.subspan(row * kWidth, kWidth));
      std::ranges::copy(guess, &out.guesses[row * kActions]);
      for (int id = 0; id < kActions; ++id)
        out.legal[row * kActions + large::slotted(id, trump)] = (legal >> id & 1) != 0;
      const Faces concealed = state.hands[state.player() ^ 1].concealed().any();
      for (int id = 0; id < kFaces; ++id)
        out.concealed[row * kFaces + large::slotted(id, trump)] = (concealed >> id & 1) != 0;
      out.signs[row] = reward_for(state.player(), 1);
      out.for_match[row] = large::plays_for_match(state.table, rules);
      out.banked[row] = out.for_match[row] ? 0 : large::worth(state.table, rules, 0);
    }
  });
}

void Practice::try_out(std::span<const std::int64_t> actions, const Afters& out) {
  const std::size_t each = actions.size() / slots_.size();
  in_shares([&](std::size_t first, std::span<Slot> slots, Evaluator& evaluator) {
    constexpr std::size_t kWidth = large::kCriticInputs.size();
    std::vector<TracedState> afters;
    std::vector<std::size_t> places;
    for (std::size_t place = first * each; place < (first + slots.size()) * each; ++place) {
      const Slot& slot = slots_[place / each];
      out.guesses[place] = out.signs[place] = 0;
      std::ranges::fill(out.inputs.subspan(place * kWidth, kWidth), 0);
      const std::optional<Action> action = legal_action(slot.world.state, slot.rules(), actions[place]);
      if (!action || !slot.needs_critic) continue;
      afters.push_back(world_after(slot.world, *action, slot.rules()));
      places.push_back(place);
    }
    for (std::size_t row = first; row < first + slots.size(); ++row) {
      if (!slots_[row].needs_critic)
        roll_out(slots_[row], actions.subspan(row * each, each), out.guesses.subspan(row * each, each));
    }
    std::vector<float> margins(afters.size());
    evaluator.value(afters, margins);
    for (std::size_t i = 0; i < afters.size(); ++i) {
      const std::size_t place = places[i];
      const State& state = afters[i].state;
      const Rules& rules = slots_[place / each].rules();
      out.guesses[place] = large::worth(state.table, rules, margins[i]);
      if (state.is_over()) continue;
      out.signs[place] = reward_for(state.player(), 1);
      large::describe_for_critic(afters[i], rules, margins[i], plan_.opponent && state.player() == 1,
                                 out.inputs.subspan(place * kWidth, kWidth));
    }
  });
}

// To the end of the trick, or after a declaration of the next. Longer ones teach no more in the same time.
void Practice::roll_out(Slot& slot, std::span<const std::int64_t> actions, std::span<float> worths) const {
  const State& state = slot.world.state;
  const PinochleGame game(slot.rules());
  const bool draws = state.table.phase == Phase::kMeld;
  const int orders = draws ? kOrdersOfStock : 1;
  const Sampler sampler(slot.world.moment().position);
  std::vector<TracedState> worlds;
  std::vector<std::size_t> places;
  for (int order = 0; order < orders; ++order) {
    const TracedState world{sampler.with(state.hands[state.player() ^ 1].concealed(), slot.rng),
                            slot.world.gone, slot.world.trail};
    for (std::size_t place = 0; place < actions.size(); ++place) {
      if (const std::optional<Action> action = legal_action(state, slot.rules(), actions[place])) {
        TracedGame{game, true}.apply(worlds.emplace_back(world), id_of(*action));
        places.push_back(place);
      }
    }
  }
  std::vector<Outcome> outcomes(worlds.size());
  GuidedRollouts(Rollouts(game, state.table.trump, {.policy = RolloutPolicy::kPolicy}),
                 {.value = true, .paired_from = state.table.trick + (draws ? 1 : 0)},
                 *small_for(slot))(worlds, outcomes, slot.rng);
  for (std::size_t i = 0; i < worlds.size(); ++i)
    worths[places[i]] += static_cast<float>(game.shown(outcomes[i].reward) / orders);
}

void Practice::step(std::span<const std::int64_t> actions, std::span<float> endings) {
  in_shares([&](std::size_t first, std::span<Slot> slots, Evaluator& evaluator) {
    for (std::size_t i = 0; i < slots.size(); ++i) {
      Slot& slot = slots[i];
      const std::optional<Action> action = legal_action(slot.world.state, slot.rules(), actions[first + i]);
      if (!action) throw std::invalid_argument("the networks chose an illegal action: have they diverged?");
      slot.apply(slot.needs_critic
                     ? *action
                     : likeliest(logits_at(*small_for(slot), slot.world.moment()), slot.deal.legal()));
      reach_decision(slot);
      endings[first + i] = std::numeric_limits<float>::quiet_NaN();
      if (!slot.has_ended()) continue;
      endings[first + i] = std::numeric_limits<float>::infinity();
      if (slot.deal.is_over() || (slot.needs_critic && slot.rng.below(kDealsPerSolve) == 0)) {
        float guess = 0;
        evaluator.value({&slot.world, 1}, {&guess, 1});
        const Table end = solved_table(thread_solver(slot.rules()), slot.world.state, slot.rules(), guess);
        endings[first + i] = large::worth(end, slot.rules(), 0);
      }
      deal(slot);
    }
  });
}

}  // namespace pinochle
