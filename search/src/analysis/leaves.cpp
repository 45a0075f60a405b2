#include "analysis/leaves.hpp"

#include <cmath>

#include "fast/lane_rollouts.hpp"
#include "networks/observation.hpp"
#include "rollouts/guided_rollouts.hpp"

namespace pinochle {

TracedState Leaves::traced(std::size_t leaf) const {
  TracedState world{states[leaf], view->position.gone, Trail(view->history)};
  for (std::uint32_t step = leaf == 0 ? 0 : ends[leaf - 1]; step < ends[leaf]; ++step) {
    const Action action = action_with_id(steps[step] >> 1);
    world.trail.add(steps[step] & 1, action);
    if (is_play(action)) world.gone.add(card_of(action));
  }
  return world;
}

void Leaves::write_observations(std::span<std::int16_t> rows) const {
  for (std::size_t leaf = 0, step = 0; leaf < size(); ++leaf) {
    Cards gone = view->position.gone;
    for (; step < ends[leaf]; ++step) {
      if (steps[step] >> 1 < kFaces) gone.add(Card(steps[step] >> 1));
    }
    Position position = states[leaf].position(states[leaf].player(), gone);
    for (const int seat : {0, 1}) position.table.scores[seat] += uncounted[seat];
    write_observation(position, rows, leaf);
  }
}

void Leaves::write_legal(std::span<bool> rows) const {
  for (std::size_t leaf = 0; leaf < size(); ++leaf)
    pinochle::write_legal(states[leaf].legal(view->rules), rows, leaf);
}

void Leaves::write_players(std::span<std::int8_t> players) const {
  std::ranges::transform(states, players.begin(),
                         [](const State& state) { return static_cast<std::int8_t>(state.player()); });
}

void Leaves::write_hidden(std::span<std::int16_t> rows) const {
  for (std::size_t leaf = 0; leaf < size(); ++leaf)
    write_cards(states[leaf].hands[states[leaf].player() ^ 1].concealed(), rows, leaf);
}

void Leaves::write_events(std::span<std::int8_t> rows) const {
  if (view->is_typed()) {
    std::ranges::fill(rows, 0);
    return;
  }
  // A search also samples the few worlds that a meld has ruled out, so those need a past too.
  View lenient = *view;
  lenient.history = {};
  for (Event event : view->history) {
    event.denied = 0;
    lenient.history.add(event);
  }
  const Sampler sampler(view->position);
  Rng rng(view->position.hash());
  for (std::size_t leaf = 0; leaf < size(); ++leaf) {
    // A leaf still has the order of the stock, and the other unseen cards were the opponent's.
    State start = sampler.known();
    start.stock = states[leaf].stock;
    Cards rest = view->position.unseen();
    for (int slot = 2 * start.table.trick; slot < Stock::kUpcardSlot; ++slot)
      rest.remove(start.stock.at(slot));
    start.hands[sampler.opponent()].held = start.hands[sampler.opponent()].held + rest;
    std::optional<Deck> deck = view->deck_behind(start, rng);
    while (!deck) deck = lenient.deck_behind(start, rng);
    pinochle::write_events(*deck, traced(leaf), view->rules, rows, leaf);
  }
}

std::int64_t Leaves::roll_out(RolloutPolicy policy, const std::shared_ptr<const Model>& model,
                              std::uint64_t seed, std::span<float> margins, const Poll& poll) const {
  constexpr std::size_t kBetweenPolls = 256;
  const PinochleGame game(view->rules);
  const std::shared_ptr<Evaluator> evaluator = thread_evaluator(model, game.rules());
  const LaneRollouts rollouts(game, view->position.table.trump, {.policy = policy});
  Rng rng(seed);
  std::vector<State> plain;
  std::vector<TracedState> worlds;
  std::array<Outcome, kBetweenPolls> outcomes;
  std::int64_t moves = 0;
  for (std::size_t first = 0; first < size(); first += kBetweenPolls) {
    if (poll) poll();
    const std::span<const State> part =
        std::span(states).subspan(first, std::min(kBetweenPolls, size() - first));
    if (policy == RolloutPolicy::kPolicy) {
      worlds.clear();
      for (std::size_t i = 0; i < part.size(); ++i) worlds.push_back(traced(first + i));
      GuidedRollouts(rollouts, {}, *evaluator)(worlds, outcomes, rng);
    } else {
      plain.assign(part.begin(), part.end());
      rollouts(plain, outcomes, rng);
    }
    for (std::size_t i = 0; i < part.size(); ++i) {
      const auto so_far = static_cast<float>(margin_so_far(part[i].table, game.rules()));
      const float to_come = std::rint(static_cast<float>(game.shown(outcomes[i].reward))) - so_far;
      margins[first + i] = part[i].is_over() ? 0 : reward_for(part[i].player(), to_come);
      moves += outcomes[i].moves;
    }
  }
  return moves;
}

}  // namespace pinochle
