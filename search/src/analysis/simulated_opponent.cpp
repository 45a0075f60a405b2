#include "analysis/simulated_opponent.hpp"

#include <array>

namespace pinochle {

// The noise lets a particle pass through decks that do not quite explain the agent.
SimulatedOpponent::SimulatedOpponent(const View& view, Behaviour behaviour)
    : Opponent(view.position.seat ^ 1, {{0.1F, 0.02F, 20}, {0.1F, 0.2F, 1}}),
      view_(view),
      behaviour_(std::move(behaviour)) {}

void SimulatedOpponent::policy(std::span<const TracedState> worlds, std::span<Logits> logits) {
  constexpr float kSure = 30;
  for (std::size_t i = 0; i < worlds.size(); ++i) {
    logits[i].fill(0);
    const Deal deal = retraced(worlds[i], view_);
    if (deal.is_over()) continue;  // a search for points goes on past the target
    if (const std::optional<Action> action = behaviour_(deal.view(seat()))) logits[i][id_of(*action)] = kSure;
  }
}

Deal retraced(const TracedState& world, const View& view) {
  const State& state = world.state;
  // A first hand is what is held and has been played, less what has come since.
  std::array<std::array<int, kFaces>, 2> first{};
  for (const int seat : {0, 1}) state.hands[seat].held.for_each([&](Card card) { ++first[seat][card.id()]; });
  int slot = 0;
  for (int step = 0; step < world.trail.size(); ++step) {
    const Action action = world.trail.action(step);
    const int seat = world.trail.player(step);
    if (is_play(action)) ++first[seat][id_of(action)];
    if (action == Action::kExchange) {
      ++first[seat][dix_of(state.table.trump).id()];
      --first[seat][view.turned.id()];
    }
    if (!view.rules.leads_to_draw(action)) continue;
    for (const int drawer : {seat, seat ^ 1}) --first[drawer][state.stock.at(slot++).id()];
  }
  Deck deck;
  auto* next = deck.data();
  Cards rest = Cards::deck();
  const auto place = [&](Card card) { rest.remove(*next++ = card); };
  for (const int seat : {state.table.dealer ^ 1, static_cast<int>(state.table.dealer)}) {
    for (int id = 0; id < kFaces; ++id) {
      for (int copy = 0; copy < first[seat][id]; ++copy) place(Card(id));
    }
  }
  place(view.turned);
  for (int drawn = 0; drawn < slot; ++drawn) place(state.stock.at(drawn));
  Cards(rest).for_each(place);
  Deal deal(deck, view.rules, state.table.dealer, view.start_scores);
  for (int step = 0; step < world.trail.size() && !deal.is_over(); ++step)
    deal.apply(world.trail.action(step));
  return deal;
}

}  // namespace pinochle
