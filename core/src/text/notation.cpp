#include "pinochle/notation.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <stdexcept>

#include "card_words.hpp"
#include "pinochle/text.hpp"
#include "plain_text.hpp"

namespace pinochle {
namespace {

constexpr std::array<std::string_view, kDeclarations> kDeclarationNames = {
    "pass",       "exchange",    "dix",          "run",           "marriage:C",   "marriage:D",
    "marriage:H", "marriage:S",  "aces",         "kings",         "queens",       "jacks",
    "pinochle",   "double-aces", "double-kings", "double-queens", "double-jacks", "double-pinochle"};

}  // namespace

std::string to_text(Rank rank) { return {std::string_view("9JQKTA")[static_cast<int>(rank)]}; }
std::string to_text(Suit suit) { return {std::string_view("CDHS")[static_cast<int>(suit)]}; }
std::string to_text(Card card) { return to_text(card.rank()) + to_text(card.suit()); }

std::string to_text(Action action) {
  return is_play(action) ? to_text(card_of(action)) : std::string(kDeclarationNames[id_of(action) - kFaces]);
}

std::string to_text(std::span<const Card> cards) {
  std::string text;
  for (const Card card : cards) text.append(text.empty() ? "" : " ").append(to_text(card));
  return text;
}

std::string to_text(Cards cards) {
  std::vector<Card> list;
  cards.for_each([&](Card card) { list.push_back(card); });
  return to_text(list);
}

std::string actions_to_text(Actions actions) {
  std::vector<std::string> names;
  for (const int id : BitsOf(actions)) names.push_back(to_text(action_with_id(id)));
  return joined(names, " ");
}

Cards pile_of(std::span<const Card> cards) {
  Cards pile;
  for (const Card card : cards) {
    if (card.id() >= kFaces) throw std::invalid_argument("there is no card " + std::to_string(card.id()));
    if (pile.count(card) == 2) {
      throw std::invalid_argument("a third " + to_text(card) + ": the deck has two copies of each card");
    }
    pile.add(card);
  }
  return pile;
}

std::vector<Card> parse_cards(std::string_view text) {
  std::vector<Card> cards = cards_named(text);
  pile_of(cards);
  return cards;
}

Card parse_card(std::string_view text) {
  const std::vector<Card> cards = parse_cards(text);
  if (cards.size() != 1) throw std::invalid_argument("expected one card, not " + in_quotes(text));
  return cards.front();
}

Suit parse_suit(std::string_view text) {
  if (const std::optional<Suit> suit = suit_named(text)) return *suit;
  throw std::invalid_argument(in_quotes(text) + " is not a suit: give C, D, H or S");
}

Deck parse_deck(std::string_view text) {
  const std::vector<Card> cards = parse_cards(text);
  if (cards.size() != kDeckSize) {
    throw std::invalid_argument("a deck has 48 cards, not " + std::to_string(cards.size()) +
                                "; missing: " + to_text(Cards::deck() - pile_of(cards)));
  }
  Deck deck;
  std::ranges::copy(cards, deck.begin());
  return deck;
}

Action parse_action(std::string_view text) {
  std::string name;
  const std::string lower = lowered(plain_text(text));
  for (const std::string_view word : split(lower, " \t\r\n_-:"))
    name.append(name.empty() ? "" : "-").append(word);
  const auto* const found = std::ranges::find(kDeclarationNames, name);
  if (found != kDeclarationNames.end())
    return action_with_id(kFaces + static_cast<int>(found - kDeclarationNames.begin()));
  for (const std::string_view prefix : {"marriage-in-", "marriage-"}) {
    if (name.starts_with(prefix)) return marriage_in(parse_suit(name.substr(prefix.size())));
  }
  try {
    return play_of(parse_card(text));
  } catch (const std::invalid_argument&) {
    constexpr Actions kAllDeclarations = ((Actions{1} << kDeclarations) - 1) << kFaces;
    throw std::invalid_argument(in_quotes(text) + " is not an action: give a card such as QS, or one of " +
                                actions_to_text(kAllDeclarations));
  }
}

}  // namespace pinochle
