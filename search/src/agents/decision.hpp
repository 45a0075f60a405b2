// One decision of one agent, and the ways to make it.
#pragma once

#include "config.hpp"
#include "pinochle/search/agent.hpp"
#include "pinochle/search/pinochle_game.hpp"
#include "pinochle/search/result.hpp"

namespace pinochle {

struct Decision {
  Decision(const AgentConfig& agent, const Weights* networks, const View& seen, const State* whole,
           const Poll& polled, std::uint64_t agent_seed, bool all_values)
      : config(agent),
        weights(networks),
        view(seen),
        truth(whole),
        poll(polled),
        seed(derive_seed(agent_seed, seen.position.hash())),
        wants_values(all_values),
        game(seen.rules, agent.objective),
        position(seen.position) {
    game.rebase(position.table, view.start_scores);
  }

  Actions allowed() const { return config.never.allowed(position, view.legal()); }
  Budget budget() const { return {config.iterations, config.ms, poll}; }
  RolloutOptions rollout_options() const {
    // The networks know nothing of the target, so within its reach a rollout goes on to the playoff.
    constexpr int kReach = 200;
    const bool racing =
        std::max(position.table.scores[0], position.table.scores[1]) + kReach > game.rules().target;
    constexpr float kDoubtBeforePlayoff = 40;
    return {.policy = config.rollout,
            .solve = config.kind == Kind::kPimc,
            .value = config.value,
            .horizon = racing ? kStockTricks : config.horizon,
            .weights = weights,
            .repeats = config.rollout == RolloutPolicy::kRandom ? config.repeats : 1,
            .doubt = position.table.in_playoff() ? 0 : kDoubtBeforePlayoff};
  }

  const AgentConfig& config;
  const Weights* weights;
  const View& view;
  const State* truth;  // for `oracle` alone
  const Poll& poll;
  std::uint64_t seed;
  bool wants_values;  // of all actions, not only the best
  PinochleGame game;
  Position position;  // with the scores that `game` counts
};

struct Verdict {
  SearchResult result;
  Action best = Action::kPass;
};

Verdict run_search(const Decision& decision);
// Flat search among the actions that the policy network finds plausible.
Verdict run_guided_search(const Decision& decision);

// In the playoff.
Action best_playoff_card(const Decision& decision);
Verdict solve_playoff(const Decision& decision);

}  // namespace pinochle
