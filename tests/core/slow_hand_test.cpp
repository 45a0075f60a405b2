// Holds the bit planes of Hand to a list of physical cards that follows the rules word for word.
#include <catch2/catch_test_macros.hpp>
#include <optional>
#include <string>
#include <vector>

#include "support/deals.hpp"

namespace pinochle::testing {
namespace {

struct SlowMeld {
  Action action;
  char kind;                // the first letter of its class
  std::vector<Card> cards;  // in the table's order
};

std::vector<SlowMeld> slow_melds(Suit trump) {
  std::vector<SlowMeld> melds;
  const auto add = [&](const std::string& action, char kind, std::string text) {
    std::ranges::replace(text, '*', to_text(trump).front());
    melds.push_back({parse_action(action), kind, parse_cards(text)});
  };
  const auto add_with_double = [&](const std::string& action, char kind, const std::string& text) {
    add(action, kind, text);
    add("double-" + action, kind, text + text);
  };
  add("dix", 'd', "9*");
  add("run", 'r', "A* T* K* Q* J*");
  for (const char suit : std::string_view("CDHS"))
    add(std::string("marriage:") + suit, 'm', {'K', suit, 'Q', suit});
  add_with_double("aces", 'a', "AC AD AH AS");
  add_with_double("kings", 'a', "KC KD KH KS");
  add_with_double("queens", 'a', "QC QD QH QS");
  add_with_double("jacks", 'a', "JC JD JH JS");
  add_with_double("pinochle", 'p', "QS JD");
  return melds;
}

// The copies lie in the order in which they became known, and concealed ones last.
class SlowHand {
 public:
  void draw(Card card) { copies_.push_back({card, false, {}}); }
  void play(Card card) { copies_.erase(std::ranges::find(copies_, card, &Copy::card)); }

  bool conceals(Card card) const { return std::ranges::count(copies_, Copy{card, false, {}}) > 0; }
  void exchange(Card dix, Card upcard) {
    *std::ranges::find(copies_, Copy{dix, false, {}}) = {upcard, true, {}};
    std::ranges::stable_partition(copies_, &Copy::face_up);
  }

  // The places of the copies that the meld would take.
  std::optional<std::vector<std::size_t>> copies_for(const SlowMeld& meld, bool fresh_card) const {
    std::vector<std::size_t> taken;
    for (const Card card : meld.cards) {
      const std::size_t place = first(card, [&](std::size_t i) {
        return copies_[i].classes.find(meld.kind) == std::string::npos && std::ranges::count(taken, i) == 0;
      });
      if (place == copies_.size()) return {};
      taken.push_back(place);
    }
    const auto unmelded = [&](std::size_t i) { return copies_[i].classes.empty(); };
    if (!fresh_card || std::ranges::any_of(taken, unmelded)) return taken;
    for (std::size_t& place : taken) {
      place = first(copies_[place].card, unmelded) < copies_.size() ? first(copies_[place].card, unmelded)
                                                                    : place;
      if (unmelded(place)) return taken;
    }
    return {};
  }

  // The queen and the jack that would make a pinochle double.
  std::optional<std::vector<std::size_t>> copies_to_raise(const SlowMeld& pinochle) const {
    for (const Card card : pinochle.cards) {
      if (first(card, [&](std::size_t i) { return copies_[i].classes.find('p') != std::string::npos; }) ==
          copies_.size())
        return {};
    }
    return copies_for(pinochle, false);
  }

  void declare(const SlowMeld& meld, const std::vector<std::size_t>& places) {
    for (const std::size_t place : places) {
      copies_[place].face_up = true;
      copies_[place].classes += meld.kind == 'r' ? "rm" : std::string{meld.kind};
    }
    std::ranges::stable_partition(copies_, &Copy::face_up);
  }

  Cards pile(bool face_up_only) const {
    Cards pile;
    for (const Copy& copy : copies_) {
      if (copy.face_up || !face_up_only) pile.add(copy.card);
    }
    return pile;
  }

 private:
  struct Copy {
    Card card;
    bool face_up;
    std::string classes;  // in which it has served
    bool operator==(const Copy&) const = default;
  };

  template <class Fits>
  std::size_t first(Card card, Fits suits) const {
    std::size_t place = 0;
    while (place < copies_.size() && (copies_[place].card != card || !suits(place))) ++place;
    return place;
  }

  std::vector<Copy> copies_;
};

// Gives the actions that were taken.
Actions play_beside_slow_hands(const Deck& deck, const Rules& rules, const std::vector<SlowMeld>& melds,
                               Rng& rng) {
  State state = State::dealt(deck, rules);
  std::array<SlowHand, 2> hands;
  for (int place = 0; place < kUpcardPlace; ++place) hands[place / kHandSize].draw(deck[place]);
  Card upcard = deck[kUpcardPlace];
  const Card dix(Rank::kNine, upcard.suit());
  Actions taken = 0;
  for (int top = kUpcardPlace + 1; top < kDeckSize;) {
    SlowHand& hand = hands[state.player()];
    const Action action = eager_action(state, rules, rng);
    const auto copies_for = [&](const SlowMeld& meld) {
      const auto places = hand.copies_for(meld, rules.fresh_card);
      const bool may_raise = rules.raise_pinochle && meld.action == Action::kDoublePinochle;
      return !places && may_raise ? hand.copies_to_raise(melds[melds.size() - 2]) : places;
    };
    if (!is_play(action)) {
      Actions legal =
          bit_of(Action::kPass) | (hand.conceals(dix) && upcard != dix ? bit_of(Action::kExchange) : 0);
      for (const SlowMeld& meld : melds) legal |= copies_for(meld) ? bit_of(meld.action) : 0;
      REQUIRE(state.legal(rules) == legal);
    }
    if (is_play(action)) {
      hand.play(card_of(action));
    } else if (action == Action::kExchange) {
      hand.exchange(dix, std::exchange(upcard, dix));
    } else {
      for (const SlowMeld& meld : melds) {
        if (meld.action != action) continue;
        if (const auto places = copies_for(meld)) hand.declare(meld, *places);
      }
    }
    if (!is_play(action) && action != Action::kExchange && (action != Action::kDix || !rules.free_dix)) {
      hand.draw(deck[top]);
      hands[state.player() ^ 1].draw(top + 1 < kDeckSize ? deck[top + 1] : upcard);
      top += 2;
    }
    const int seat = state.player();
    state.apply(action, rules);
    REQUIRE((state.hands[seat].held == hand.pile(false) && state.hands[seat].face_up == hand.pile(true)));
    taken |= bit_of(action);
  }
  return taken;
}

TEST_CASE("Melds are found, and take their copies, as in a slow model") {
  Rng rng(1);
  std::vector<std::vector<SlowMeld>> melds(kSuits);
  for (int trump = 0; trump < kSuits; ++trump) melds[trump] = slow_melds(static_cast<Suit>(trump));
  for (const std::string spec : {"standard:", "classic:", "american:raise_pinochle=true,"}) {
    const Rules rules = Rules::parse(spec + "target=30000");
    Actions taken = 0;
    for (int i = 0; i < 10'000; ++i) {
      const Deck deck = random_deck(rng);
      taken |= play_beside_slow_hands(deck, rules, melds[static_cast<int>(deck[kUpcardPlace].suit())], rng);
    }
    CHECK(count_bits(taken) == kActions);
  }
}

}  // namespace
}  // namespace pinochle::testing
