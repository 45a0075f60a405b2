#include "analysis/leaves.hpp"

#include <stdexcept>
#include <string>

#include "networks/observation.hpp"
#include "pinochle/sampler.hpp"

namespace pinochle {
namespace {

template <class Work>
void each_leaf(const Leaves& leaves, const Poll& poll, Work work) {
  for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf) {
    if (leaf % Slice::kLongest == 0 && poll) poll();
    work(leaf, leaves.worlds[leaf]);
  }
}

template <class Work>
void each_slice(const Leaves& leaves, const Poll& poll, Work work) {
  const auto rules_of = [&](std::size_t leaf) -> const Rules& { return leaves.origin(leaf).view.rules; };
  in_slices_by_rules(leaves.size(), rules_of, poll, [&](std::size_t first, std::size_t count) {
    work(first, Slice{rules_of(first), std::span(leaves.worlds).subspan(first, count)});
  });
}

// The view must not be typed.
Deck deck_of(const Leaves& leaves, std::size_t leaf) {
  const Leaves::Source& source = leaves.sources[leaf];
  const Origin& origin = leaves.origin(leaf);
  if (source.world != Leaves::kNone) return origin.decks[source.world];
  // A leaf still has the order of the stock, and the other unseen cards were the opponent's.
  const Sampler sampler(origin.view.position);
  State start = sampler.known();
  start.stock = leaves.worlds[leaf].state.stock;
  Cards rest = origin.view.position.unseen();
  for (int slot = 2 * start.table.trick; slot < Stock::kUpcardSlot; ++slot) rest.remove(start.stock.at(slot));
  start.hands[sampler.opponent()].held = start.hands[sampler.opponent()].held + rest;
  for (Rng rng(source.luck);;) {
    if (const std::optional<Deck> deck = origin.view.deck_behind(start, rng)) return *deck;
  }
}

}  // namespace

void Leaves::write_observations(std::span<std::int16_t> rows, const Poll& poll) const {
  each_leaf(*this, poll, [&](std::size_t leaf, const TracedState& world) {
    Position position = world.moment().position;
    for (const int seat : {0, 1}) position.table.scores[seat] += origin(leaf).uncounted[seat];
    write_observation(position, rows, leaf);
  });
}

void Leaves::write_legal(std::span<bool> rows, const Poll& poll) const {
  each_leaf(*this, poll, [&](std::size_t leaf, const TracedState& world) {
    pinochle::write_legal(world.state.legal(origin(leaf).view.rules), rows, leaf);
  });
}

void Leaves::write_players(std::span<std::int8_t> players, const Poll& poll) const {
  each_leaf(*this, poll, [&](std::size_t leaf, const TracedState& world) {
    players[leaf] = static_cast<std::int8_t>(world.state.player());
  });
}

void Leaves::write_hidden(std::span<std::int16_t> rows, const Poll& poll) const {
  each_leaf(*this, poll, [&](std::size_t leaf, const TracedState& world) {
    write_cards(world.state.hands[world.state.player() ^ 1].concealed(), rows, leaf);
  });
}

void Leaves::write_roots(std::span<std::int32_t> roots, const Poll& /*poll*/) const {
  std::ranges::transform(sources, roots.begin(), &Source::root);
}

void Leaves::write_root_actions(std::span<std::int32_t> actions, const Poll& /*poll*/) const {
  std::ranges::transform(sources, actions.begin(), &Source::action);
}

void Leaves::write_events(std::span<std::int8_t> rows, const Poll& poll) const {
  each_leaf(*this, poll, [&](std::size_t leaf, const TracedState& world) {
    const View& view = origin(leaf).view;
    view.is_typed() ? pinochle::write_events(view, rows, leaf)
                    : pinochle::write_events(deck_of(*this, leaf), world, view.rules, rows, leaf);
  });
}

std::vector<Deal> Leaves::deals(const Poll& poll) const {
  std::vector<Deal> all;
  all.reserve(size());
  each_leaf(*this, poll, [&](std::size_t leaf, const TracedState& world) {
    const View& view = origin(leaf).view;
    if (view.is_typed()) {
      throw std::invalid_argument("root " + std::to_string(sources[leaf].root) +
                                  " is a typed position, so no whole deal stands behind its leaves");
    }
    const Deck deck = deck_of(*this, leaf);
    const auto replayed = [&](int target) {
      Rules rules = view.rules;
      rules.target = target;
      Deal deal(deck, rules, view.position.table.dealer, view.start_scores);
      for (int step = 0; step < world.trail.size() && !deal.is_over(); ++step)
        deal.apply(world.trail.action(step));
      return deal;
    };
    // A search for points plays on past the target, where a Deal would end.
    const Deal deal = replayed(view.rules.target);
    all.push_back(deal.state().table.winner == world.state.table.winner ? deal : replayed(kMaxTarget));
  });
  return all;
}

void Leaves::roll_out(const RolloutPlan& plan, std::span<float> to_come, const Poll& poll) {
  constexpr std::uint32_t kOddStep = 0x632BE5AB;
  moves.resize(size());
  std::array<std::uint32_t, Slice::kLongest> luck{};
  each_slice(*this, poll, [&](std::size_t first, const Slice& slice) {
    for (std::size_t i = 0; i < slice.worlds.size(); ++i)
      luck[i] = sources[first + i].luck + rollouts * kOddStep;
    slice.roll_out(plan, luck, to_come.subspan(first), std::span(moves).subspan(first), poll);
  });
  ++rollouts;
}

void Leaves::value(const std::shared_ptr<const Model>& model, std::span<float> to_come,
                   const Poll& poll) const {
  each_slice(*this, poll, [&](std::size_t first, const Slice& slice) {
    slice.value(model, to_come.subspan(first, slice.worlds.size()), poll);
  });
}

}  // namespace pinochle
