// Cards and actions as text. The parsers throw std::invalid_argument, naming what they could not read.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pinochle/action.hpp"
#include "pinochle/state.hpp"

namespace pinochle {

std::string to_text(Rank rank);
std::string to_text(Suit suit);
std::string to_text(Card card);
std::string to_text(Action action);
// These separate their items with spaces.
std::string to_text(Cards cards);
std::string to_text(std::span<const Card> cards);
std::string actions_to_text(Actions actions);

// Reads cards as people type them: "TS", "10s", "♠X", "ten of spades", with or without separators, or
// grouped by suit: "♥AKQ9 ♠AQJ". A third copy is an error.
std::vector<Card> parse_cards(std::string_view text);
Card parse_card(std::string_view text);
Suit parse_suit(std::string_view text);
Deck parse_deck(std::string_view text);
Action parse_action(std::string_view text);
// Also in table talk or by their cards: "exchange, royal marriage", "80 kings", "KH QH".
std::vector<Action> parse_declarations(std::string_view text, Suit trump, const Rules& rules);

// Throws for a third copy.
Cards pile_of(std::span<const Card> cards);

}  // namespace pinochle
