// The 42 actions, and sets of them as bits.
#pragma once

#include <cstdint>

#include "pinochle/cards.hpp"

namespace pinochle {

// Ids 0-23 play the card with that id. The rest are what a trick's winner may do before the draw.
enum class Action : std::uint8_t {
  kPass = kFaces,
  kExchange,
  kDix,
  kRun,
  kMarriageClubs,
  kMarriageDiamonds,
  kMarriageHearts,
  kMarriageSpades,
  kAces,
  kKings,
  kQueens,
  kJacks,
  kPinochle,
  kDoubleAces,
  kDoubleKings,
  kDoubleQueens,
  kDoubleJacks,
  kDoublePinochle,
};

inline constexpr int kActions = 42;
inline constexpr int kDeclarations = kActions - kFaces;

// Bit i stands for the action with id i.
using Actions = std::uint64_t;

constexpr int id_of(Action action) { return static_cast<int>(action); }
constexpr Action action_with_id(int id) { return static_cast<Action>(id); }
constexpr Actions bit_of(Action action) { return Actions{1} << id_of(action); }
constexpr Action play_of(Card card) { return action_with_id(card.id()); }
constexpr Action marriage_in(Suit suit) {
  return action_with_id(id_of(Action::kMarriageClubs) + static_cast<int>(suit));
}
constexpr bool is_play(Action action) { return id_of(action) < kFaces; }
constexpr Card card_of(Action play) { return Card(id_of(play)); }

}  // namespace pinochle
