#include "agents/guesses.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "pinochle/search/result.hpp"

namespace pinochle {
namespace {

constexpr int kGuesses = 16;

using Votes = std::array<int, kActions>;

Action most_voted(const Votes& votes) {
  return action_with_id(static_cast<int>(std::ranges::max_element(votes) - votes.begin()));
}

}  // namespace

Action act_over_guesses(const Agent& agent, const View& view, const Poll& poll) {
  Votes votes{};
  for (int guess = 0; guess < kGuesses; ++guess)
    ++votes[id_of(agent.act(view.guessed(derive_seed(agent.seed(), guess)), poll))];
  return most_voted(votes);
}

Analysis analyse_over_guesses(const Agent& agent, const View& view, const Poll& poll) {
  Analysis all;
  Votes votes{};
  std::array<Tally, kActions> values;
  std::array<std::int64_t, kActions> visits{};
  for (int guess = 0; guess < kGuesses; ++guess) {
    const Analysis one = agent.analyse(view.guessed(derive_seed(agent.seed(), guess)), poll);
    ++votes[id_of(one.best)];
    for (const ActionValue& found : one.actions) {
      if (found.visits > 0) values[id_of(found.action)].add(found.value);
      visits[id_of(found.action)] += found.visits;
    }
    all.actions = one.actions;
    for (int id = 0; id < kActions; ++id) all.policy[id] += one.policy[id] / kGuesses;
    all.margin += one.margin / kGuesses;
    all.iterations += one.iterations;
    all.moves += one.moves;
    all.nodes += one.nodes;
    all.depth = std::max(all.depth, one.depth);
    all.seconds += one.seconds;
  }
  all.best = most_voted(votes);
  for (ActionValue& found : all.actions) {
    const int id = id_of(found.action);
    found = {found.action, values[id].mean(), values[id].error(), visits[id]};
  }
  std::ranges::stable_sort(all.actions, std::greater(), [&](const ActionValue& one) {
    return std::tuple(one.action == all.best, one.visits > 0, one.visits > 0 ? one.value : 0);
  });
  return all;
}

}  // namespace pinochle
