// What a player knows, as flat arrays for a user's own networks. `View.observation` lists the entries.
#pragma once

#include <cstdint>
#include <span>

#include "pinochle/search/evaluator.hpp"
#include "pinochle/view.hpp"

namespace pinochle {

inline constexpr int kObservationSize = 14 * kFaces + 16;
// The cards dealt, the upcard, the actions and the player's own draws. Each is a kind and an id.
inline constexpr int kEvents = kHandSize + 1 + History::kCapacity + kStockTricks;

// Each writes one row of an array that has a row for each of many.
void write_observation(const Position& position, std::span<std::int16_t> rows, std::size_t row);
void write_legal(Actions legal, std::span<bool> rows, std::size_t row);
void write_cards(Cards cards, std::span<std::int16_t> rows, std::size_t row);
void write_events(const View& view, std::span<std::int8_t> rows, std::size_t row);
// For the player to act in a world that was dealt from this deck.
void write_events(const Deck& deck, const TracedState& world, const Rules& rules, std::span<std::int8_t> rows,
                  std::size_t row);

}  // namespace pinochle
