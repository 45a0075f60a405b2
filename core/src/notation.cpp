#include "pinochle/notation.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <stdexcept>

#include "pinochle/text.hpp"

namespace pinochle {
namespace {

constexpr std::array<std::string_view, kDeclarations> kDeclarationNames = {
    "pass",       "exchange",    "dix",          "run",           "marriage:C",   "marriage:D",
    "marriage:H", "marriage:S",  "aces",         "kings",         "queens",       "jacks",
    "pinochle",   "double-aces", "double-kings", "double-queens", "double-jacks", "double-pinochle"};

// The spellings of each rank and suit, longest first.
constexpr std::array<std::string_view, kRanks> kRankSpellings = {"nine 9 n", "jack j",     "queen q",
                                                                 "king k",   "ten 10 t x", "ace a"};
constexpr std::array<std::string_view, kSuits> kSuitSpellings = {"clubs club ♣ ♧ c", "diamonds diamond ♦ ♢ d",
                                                                 "hearts heart ♥ ♡ h", "spades spade ♠ ♤ s"};
// With the no-break space, the byte order mark and the selectors that phones put after a suit symbol.
constexpr std::array<std::string_view, 10> kInsideCard = {" ",      "\t",     "-",      "_",      "of",
                                                          "\u00A0", "\uFEFF", "\uFE0F", "\uFE0E", "\u3000"};
constexpr std::string_view kBetweenCards = ",;/|+.\r\n[](){}'\"";

class CardReader {
 public:
  explicit CardReader(std::string_view text) : typed_(text), lower_(lowered(text)) {}

  // Moves to the next card, if there is one.
  bool more() {
    for (skip_blanks(); at_ < lower_.size(); skip_blanks()) {
      if (kBetweenCards.find(lower_[at_]) != std::string_view::npos) {
        ++at_;
      } else if (!take("and ")) {
        return true;
      }
    }
    return false;
  }

  Card card() {
    const std::size_t start = at_;
    std::optional<int> rank = take_any(kRankSpellings);
    const std::size_t rank_end = at_;
    skip_blanks();
    const std::optional<int> suit = take_any(kSuitSpellings);
    // "kings" is not the king of spades.
    const bool plural = rank_end - start > 2 && at_ == rank_end + 1;
    if (!rank) {
      skip_blanks();
      rank = take_any(kRankSpellings);
    }
    if (!rank || !suit || plural) fail(start);
    return {static_cast<Rank>(*rank), static_cast<Suit>(*suit)};
  }

  std::optional<int> suit() { return take_any(kSuitSpellings); }

 private:
  bool take(std::string_view word) {
    const bool found = std::string_view(lower_).substr(at_).starts_with(word);
    if (found) at_ += word.size();
    return found;
  }

  std::optional<int> take_any(std::span<const std::string_view> spellings) {
    for (std::size_t value = 0; value < spellings.size(); ++value) {
      for (const std::string_view word : split(spellings[value], " ")) {
        if (take(word)) return static_cast<int>(value);
      }
    }
    return {};
  }

  void skip_blanks() {
    for (bool skipped = true; skipped;) {
      skipped = std::ranges::any_of(kInsideCard, [&](std::string_view blank) { return take(blank); });
    }
  }

  [[noreturn]] void fail(std::size_t start) const {
    const std::string_view rest = typed_.substr(start);
    throw std::invalid_argument(
        in_quotes(rest.substr(0, rest.find_first_of(" \t\r\n,;", 1))) +
        " is not a card: give a rank (9 J Q K T A) and a suit (C D H S), as in QS or 10h");
  }

  std::string_view typed_;
  std::string lower_;
  std::size_t at_ = 0;
};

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
  std::vector<Card> cards;
  // One card past a whole deck is sure to be a third copy, so reading can stop there.
  for (CardReader reader(text); cards.size() <= kDeckSize && reader.more();) cards.push_back(reader.card());
  pile_of(cards);
  return cards;
}

Card parse_card(std::string_view text) {
  const std::vector<Card> cards = parse_cards(text);
  if (cards.size() != 1) throw std::invalid_argument("expected one card, not " + in_quotes(text));
  return cards.front();
}

Suit parse_suit(std::string_view text) {
  CardReader reader(text);
  const std::optional<int> suit = reader.more() ? reader.suit() : std::nullopt;
  if (!suit || reader.more())
    throw std::invalid_argument(in_quotes(text) + " is not a suit: give C, D, H or S");
  return static_cast<Suit>(*suit);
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
  const std::string lower = lowered(text);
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
