#include "meld_talk.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <span>
#include <string>
#include <utility>

#include "card_words.hpp"
#include "pinochle/melds.hpp"
#include "pinochle/notation.hpp"
#include "pinochle/text.hpp"
#include "plain_text.hpp"

namespace pinochle {
namespace {

constexpr int kLongestName = 12;  // in words, of a meld or of a suit's cards
constexpr Action kSomeMarriage = Action::kMarriageClubs;
constexpr Actions kMelds = (bit_of(Action::kDoublePinochle) << 1) - bit_of(Action::kDix);
constexpr int kToDouble = id_of(Action::kDoubleAces) - id_of(Action::kAces);

constexpr std::array<std::pair<std::string_view, Action>, 10> kMeldWords = {{
    {"pass passes passed nothing", Action::kPass},
    {"exchange exchanges exchanged swap swaps swapped", Action::kExchange},
    {"dix dece deece", Action::kDix},
    {"run flush sequence family", Action::kRun},
    {"marriage", kSomeMarriage},
    {"aces", Action::kAces},
    {"kings", Action::kKings},
    {"queens", Action::kQueens},
    {"jacks", Action::kJacks},
    {"pinochle pinocle binokel", Action::kPinochle},
}};
constexpr std::array<std::pair<std::string_view, int>, 8> kNumberWords = {{
    {"four", 4},
    {"eight", 8},
    {"twenty", 20},
    {"forty", 40},
    {"sixty", 60},
    {"eighty", 80},
    {"hundred", 100},
    {"thousand", 1000},
}};
// The sets are called by these points whatever the rules give for them.
constexpr std::array kSpokenPoints = {100, 80, 60, 40, 40, 1000, 800, 600, 400, 300};
constexpr std::string_view kIdleWords =
    "a an the one and then i they common side plain single meld melds melded declares declared shows showed";

Cards cards_of(Action meld, Suit trump) {
  const MeldShape& shape = shape_of(meld, trump);
  return {shape.faces, shape.is_double ? shape.faces : 0};
}

std::vector<Listed> unstarred(std::span<const Card> cards) {
  std::vector<Listed> listed;
  for (const Card card : cards) listed.push_back({card, false});
  return listed;
}

std::vector<Listed> listed_cards(std::string_view text) {
  std::vector<Listed> cards;
  while (!text.empty()) {
    const std::size_t star = std::min(text.find('*'), text.size());
    const std::vector<Card> piece = parse_cards(text.substr(0, star));
    for (const Card card : piece) cards.push_back({card, false});
    if (star == text.size()) break;
    require(!piece.empty(), "a * goes after a card, to mark its second copy");
    cards.back().starred = true;
    text.remove_prefix(star + 1);
  }
  return cards;
}

// The melds whose cards these are, one meld after another.
bool cut_into_melds(std::span<const Card> cards, Suit trump, std::vector<Said>& melds) {
  constexpr std::size_t kLargest = 8;
  if (cards.empty()) return true;
  for (std::size_t size = std::min(cards.size(), kLargest); size > 0; --size) {
    Cards pile;
    for (const Card card : cards.first(size)) pile.add(card);
    for (const int id : BitsOf(kMelds)) {
      if (pile != cards_of(action_with_id(id), trump) || std::cmp_not_equal(pile.size(), size)) continue;
      melds.push_back({action_with_id(id), unstarred(cards.first(size))});
      if (cut_into_melds(cards.subspan(size), trump, melds)) return true;
      melds.pop_back();
    }
  }
  return false;
}

// Melds that share cards, which are listed once: "KS QS JD". The largest come first.
void cover_with_melds(Cards pile, Suit trump, std::vector<Said>& melds) {
  for (Cards left = pile; !left.empty();) {
    Action best = Action::kPass;
    const auto covered = [&](Action meld) { return (cards_of(meld, trump) & left).size(); };
    for (const int id : BitsOf(kMelds)) {
      const Action meld = action_with_id(id);
      if ((cards_of(meld, trump) - pile).empty() && covered(meld) > covered(best)) best = meld;
    }
    require(best != Action::kPass, to_text(left) +
                                       " is not a whole meld: name the meld, with the cards that "
                                       "are left of it, as in kings(KC KD)");
    std::vector<Listed> cards;
    cards_of(best, trump).for_each([&](Card card) { cards.push_back({card, false}); });
    melds.push_back({best, cards});
    left = left - cards_of(best, trump);
  }
}

// Reads the words between two brackets.
class Phrases {
 public:
  Phrases(std::string_view text, Suit trump, const Rules& rules) : trump_(trump), rules_(rules) {
    for (const std::string_view phrase : split(text, ",;/|&\n")) {
      for (const std::string_view word : split(phrase, " \t-_:.+")) typed_.emplace_back(word);
      typed_.emplace_back(",");
    }
    for (const std::string& word : typed_) words_.push_back(lowered(word));
  }

  // The brackets belong to the last name.
  void read(const std::optional<std::vector<Listed>>& brackets, std::vector<Said>& melds) {
    const std::size_t before = melds.size();
    while (at_ < words_.size()) {
      if (const std::optional<Said> meld = named(brackets)) {
        melds.push_back(*meld);
      } else if (const std::vector<Card> cards = take_cards(true); !cards.empty()) {
        if (!cut_into_melds(cards, trump_, melds)) cover_with_melds(pile_of(cards), trump_, melds);
      } else if (!take(",") && !take(kIdleWords)) {
        throw std::invalid_argument(in_quotes(typed_[at_]) + " is not a meld: give its cards, or one of " +
                                    actions_to_text(kMelds));
      }
    }
    if (!brackets) return;
    require(melds.size() > before, "brackets go after the name of a meld");
    melds.back().cards = brackets;
  }

 private:
  struct Qualities {
    std::optional<Suit> suit;
    int points = 0;
    bool in_trump = false;
    bool doubled = false;
  };

  std::string_view next() const { return at_ < words_.size() ? std::string_view(words_[at_]) : ","; }

  bool take(std::string_view words) {
    const bool found = at_ < words_.size() && is_among_words(next(), words);
    if (found) ++at_;
    return found;
  }

  int take_number() {
    const std::string_view word = next();
    for (const auto& [name, number] : kNumberWords) {
      if (take(name)) return number;
    }
    int number = 0;
    const auto [stop, error] = std::from_chars(word.begin(), word.end(), number);
    if (error != std::errc() || stop != word.end() || number <= 0) return 0;
    ++at_;
    return number;
  }

  std::optional<Suit> take_suit() {
    const std::optional<Suit> suit = suit_named(next());
    if (suit) ++at_;
    return suit;
  }

  std::vector<Card> take_cards(bool across_commas) {
    // Few enough for `cut_into_melds` to try every way.
    constexpr std::size_t kMostWords = 60;
    constexpr std::size_t kMostCards = 32;
    std::vector<Card> found;
    std::string text;
    const std::size_t end = std::min(at_ + kMostWords, words_.size());
    for (std::size_t i = at_; i < std::min(end, at_ + kLongestName) && (across_commas || words_[i] != ",");
         ++i) {
      const auto cards = cards_if_any(text += words_[i] + " ");
      if (!cards || cards->size() <= found.size() || cards->size() > kMostCards) continue;
      found = *cards;
      at_ = i + 1;
    }
    return found;
  }

  Qualities take_qualities() {
    Qualities said;
    for (int words = 0; words < kLongestName; ++words) {
      if (take("double")) {
        said.doubled = true;
      } else if (take("trump trumps royal")) {
        said.in_trump = true;
      } else if (const int points = said.points == 0 ? take_number() : 0; points > 0) {
        said.points = points;
      } else if (const auto suit = said.suit ? std::nullopt : take_suit()) {
        said.suit = suit;
      } else if (!take(kIdleWords)) {
        break;
      }
    }
    return said;
  }

  std::optional<Action> take_kind(const Qualities& said) {
    for (const auto& [words, action] : kMeldWords) {
      if (take(words)) return action;
    }
    if (take("no")) return take("meld melds") ? std::optional(Action::kPass) : std::nullopt;
    const bool is_a_couple = said.points == rules_.marriage || said.points == rules_.trump_marriage;
    if (is_a_couple && said.points > 0 && next() == "in") return kSomeMarriage;
    if (said.in_trump && said.points > 0 && said.points == rules_.run) return Action::kRun;
    const bool nine = said.points == 9 || take("nine");
    if (nine && take("of") && take("trump trumps")) return Action::kDix;
    return {};
  }

  // What follows the verb in "swapped my dix". The two bare names are two declarations.
  void take_exchanged_dix() {
    const std::size_t start = at_;
    const bool is_a_verb = take("the my their a") || words_[start - 1] != "exchange";
    const bool named = take("dix dece deece") || (take("nine 9") && take("of") && take("trump trumps"));
    if (!named || !(is_a_verb || next() == "for")) at_ = start;
  }

  // "in hearts", "of trumps", or after a marriage the bare suit.
  void take_place(Action kind, Qualities& said) {
    const std::size_t start = at_;
    const bool lacks_suit = kind == kSomeMarriage && !said.in_trump && !said.suit;
    if (lacks_suit) take(",");
    const bool linked = take("in of");
    if (linked && take("trump trumps")) {
      said.in_trump = true;
    } else if (lacks_suit || (linked && !said.suit)) {
      said.suit = take_suit();
      if (!said.suit) at_ = start;
    } else {
      at_ = start;
    }
  }

  bool is_worth(Action meld, int points) const {
    const int set = id_of(meld) - id_of(Action::kAces);
    return points == rules_.points(meld, trump_) || (meld == Action::kDix && points == 9) ||
           (set >= 0 && (points == kSpokenPoints[set] || points == cards_of(meld, trump_).size()));
  }

  // "for 80", or a number that cannot start the next meld.
  void skip_points(Action meld) {
    const std::size_t start = at_;
    take("for");
    const int points = take_number();
    if (points == 0 || (!take("points") && next() != "," && points != rules_.points(meld, trump_)))
      at_ = start;
  }

  // The cards that follow a name are its own, if they are all of it: "pinochle QS JD".
  std::optional<std::vector<Listed>> take_own_cards(Action kind, const Qualities& said) {
    const std::size_t start = at_;
    take("for");
    const std::vector<Card> cards = take_cards(false);
    if (!cards.empty()) {
      const Suit suit = said.suit.value_or(said.in_trump ? trump_ : cards[0].suit());
      const Faces faces = kind == Action::kExchange
                              ? mask_if<Faces>(cards.size() == 1) & faces_of(trump_)
                              : shape_of(kind == kSomeMarriage ? marriage_in(suit) : kind, trump_).faces;
      Faces named = 0;
      for (const Card card : cards) named |= card.bit();
      if (kind == Action::kExchange ? (named & faces) != 0 : named == faces) return unstarred(cards);
    }
    at_ = start;
    return {};
  }

  std::optional<Said> named(const std::optional<std::vector<Listed>>& brackets) {
    const std::size_t start = at_;
    Qualities said = take_qualities();
    std::optional<Action> kind = take_kind(said);
    const bool is_set = kind >= Action::kAces;
    if (!kind || (is_set ? said.suit || said.in_trump : said.doubled)) {
      at_ = start;
      return {};
    }
    // A shown dix ends the trick's declarations, so "dix exchange" is then just one.
    if (kind == Action::kDix && !rules_.free_dix && !brackets && take("exchange")) kind = Action::kExchange;
    if (is_set) {
      take("around round");
    } else if (kind == Action::kExchange) {
      take_exchanged_dix();
    } else {
      take_place(*kind, said);
    }
    Said meld{*kind, take_own_cards(*kind, said)};
    const bool in_trump = said.in_trump || kind != kSomeMarriage;
    require(!in_trump || said.suit.value_or(trump_) == trump_,
            "that meld must be in trump, which is " + to_text(trump_));
    if (kind == kSomeMarriage) {
      const auto& cards = meld.cards ? meld.cards : brackets;
      if (!said.suit && !in_trump && cards && !cards->empty()) said.suit = cards->front().card.suit();
      require(said.suit || in_trump, "a marriage needs its suit, as in marriage:H");
      meld.action = marriage_in(said.suit.value_or(trump_));
    }
    if (is_set && (said.doubled || (said.points > 0 && !is_worth(*kind, said.points))))
      meld.action = action_with_id(id_of(*kind) + kToDouble);
    require(said.points == 0 || is_worth(meld.action, said.points),
            "no meld is called " + std::to_string(said.points) + " " + words_[at_ - 1]);
    skip_points(meld.action);
    return meld;
  }

  Suit trump_;
  const Rules& rules_;
  std::vector<std::string> typed_;
  std::vector<std::string> words_;  // the same in lower case; a comma ends a phrase
  std::size_t at_ = 0;
};

}  // namespace

std::vector<Action> parse_declarations(std::string_view text, Suit trump, const Rules& rules) {
  std::vector<Action> actions;
  for (const Said& said : declarations_said(plain_text(text), trump, rules)) actions.push_back(said.action);
  return actions;
}

std::vector<Said> declarations_said(std::string_view text, Suit trump, const Rules& rules) {
  std::vector<Said> melds;
  while (!text.empty()) {
    const std::size_t open = std::min(text.find_first_of("(["), text.size());
    const std::size_t close = text.find_first_of(")]");
    if (open == text.size() && close == std::string_view::npos) {
      Phrases(text, trump, rules).read(std::nullopt, melds);
      break;
    }
    require(close != std::string_view::npos && close > open,
            "the brackets do not match in " + in_quotes(text));
    const std::string_view inside = text.substr(open + 1, close - open - 1);
    const bool holds_words =
        suit_named(inside) ||
        (!inside.empty() && inside.find_first_not_of("+0123456789") == std::string::npos);
    if (holds_words) {
      Phrases(std::string(text.substr(0, open)) + " " + std::string(inside), trump, rules)
          .read(std::nullopt, melds);
    } else {
      Phrases(text.substr(0, open), trump, rules).read(listed_cards(inside), melds);
    }
    text.remove_prefix(close + 1);
  }
  return melds;
}

}  // namespace pinochle
