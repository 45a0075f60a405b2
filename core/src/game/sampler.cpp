#include "pinochle/sampler.hpp"

namespace pinochle {
namespace {

struct Enumeration {
  int opponent;
  std::size_t limit;
  std::vector<World> worlds;

  // Fills the stock from `slot` on, and gives the opponent what is left. Returns false past the limit.
  bool deal(World world, Cards left, int slot) {
    if (slot >= Stock::kUpcardSlot) {
      Cards& held = world.state.hands[opponent].held;
      held = held + left;
      worlds.push_back(world);
      return worlds.size() <= limit;
    }
    for (const int id : BitsOf(left.any())) {
      const Card card(id);
      world.state.stock.set(slot, card);
      if (!deal({world.state, world.weight * left.count(card)}, left - Cards(card.bit(), 0), slot + 1))
        return false;
    }
    return true;
  }
};

}  // namespace

Sampler::Sampler(const Position& position)
    : unseen_cards_(position.unseen()), first_slot_(2 * position.table.trick), opponent_(position.seat ^ 1) {
  known_.hands[position.seat] = position.own;
  known_.hands[opponent_] = position.other;
  known_.stock.set(Stock::kUpcardSlot, position.upcard);
  known_.table = position.table;
  unseen_cards_.for_each([&](Card card) { unseen_[unseen_count_++] = card; });
}

State Sampler::with(Cards concealed, Rng& rng) const {
  State world = known_;
  world.hands[opponent_].held = world.hands[opponent_].held + concealed;
  Cards stock = unseen_cards_ - concealed;
  for (int slot = first_slot_; slot < Stock::kUpcardSlot; ++slot) {
    const Card card(rng.pick(stock.bits()) % 32);
    world.stock.set(slot, card);
    stock.remove(card);
  }
  return world;
}

std::vector<World> Sampler::enumerate(std::size_t limit) const {
  // Most positions have far too many worlds, and a lower bound shows that without making any.
  double at_least = 1;
  for (int slot = first_slot_, faces = count_bits(unseen_cards_.any());
       slot < Stock::kUpcardSlot && faces > 0; ++slot) {
    at_least *= faces--;
  }
  Enumeration all{opponent_, limit, {}};
  if (at_least > static_cast<double>(limit) || !all.deal({known_}, unseen_cards_, first_slot_)) return {};
  return std::move(all.worlds);
}

}  // namespace pinochle
