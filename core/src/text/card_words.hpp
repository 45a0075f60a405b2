// Ranks and suits as people write them: card by card, or grouped by suit.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "pinochle/cards.hpp"

namespace pinochle {

// A third copy is let through. Throws std::invalid_argument, naming the word that is no card.
std::vector<Card> cards_named(std::string_view text);
std::optional<std::vector<Card>> cards_if_any(std::string_view text);
std::optional<Suit> suit_named(std::string_view text);

}  // namespace pinochle
