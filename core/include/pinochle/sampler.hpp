// The worlds that fit a position: every way to deal its unseen cards.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "pinochle/random.hpp"
#include "pinochle/state.hpp"

namespace pinochle {

struct World {
  State state;
  int weight = 1;  // the number of deals of physical cards that give it
};

// Deals the unseen cards uniformly. Face-up cards and the upcard stay where they are.
class Sampler {
 public:
  explicit Sampler(const Position& position);

  State operator()(Rng& rng) const {
    std::array<Card, kMostUnseen> cards = unseen_;
    Stock stock = known_.stock;
    Dice dice(0);
    int left = unseen_count_;
    for (int slot = Stock::kUpcardSlot - 1, rolls = 0; slot >= first_slot_; --slot, ++rolls) {
      if (rolls % 2 == 0) dice = Dice(rng.next32());
      Card& drawn = cards[dice.roll(left)];
      stock.set(slot, drawn);
      drawn = cards[--left];
    }
    Cards held = known_.hands[opponent_].held;
    for (int i = 0; i < left; ++i) held.add(cards[i]);
    State world = known_;
    world.stock = stock;
    world.hands[opponent_].held = held;
    return world;
  }

  // A world in which the opponent conceals these of the unseen cards.
  State with(Cards concealed, Rng& rng) const;

  // Every distinct world with its weight, or none if there are more than `limit`.
  std::vector<World> enumerate(std::size_t limit) const;

  // The state without the unseen cards, and those cards.
  const State& known() const { return known_; }
  std::span<const Card> unseen() const { return {unseen_.data(), static_cast<std::size_t>(unseen_count_)}; }
  int opponent() const { return opponent_; }

  static constexpr int kMostUnseen = kDeckSize - kHandSize - 1;

 private:
  State known_;
  Cards unseen_cards_;
  std::array<Card, kMostUnseen> unseen_;
  int unseen_count_ = 0;
  int first_slot_;
  int opponent_;
};

}  // namespace pinochle
