#include "meld_text.hpp"

#include <stdexcept>
#include <vector>

#include "meld_talk.hpp"
#include "pinochle/melds.hpp"
#include "pinochle/notation.hpp"
#include "pinochle/position_text.hpp"
#include "pinochle/text.hpp"

namespace pinochle {
namespace {

// A double is two singles as far as the cards are concerned.
constexpr Actions kSingleMelds = (bit_of(Action::kPinochle) << 1) - bit_of(Action::kDix);

// The copies that have served in this meld, and not merely as the K and Q of a run.
Cards copies_in(const Hand& hand, Action meld, Suit trump) {
  const MeldShape& shape = shape_of(meld, trump);
  const Cards copies = hand.served_in(shape.kind) & Cards::both_of(shape.faces);
  return shape.kind == MeldClass::kMarriage ? copies.without(hand.served_in(MeldClass::kRunOrDix)) : copies;
}

// The faces that no longer lie with the rest of this meld.
Faces played_from(const Hand& hand, Action meld, Suit trump) {
  const MeldShape& shape = shape_of(meld, trump);
  const Faces there = hand.served_in(shape.kind).any() & shape.faces;
  return there == 0 ? 0 : shape.faces & ~there;
}

class MeldReader {
 public:
  explicit MeldReader(const MeldSetting& setting) : setting_(setting) {}

  Melds read(std::string_view text) {
    int points = 0;
    for (const Said& said : declarations_said(text, setting_.trump, setting_.rules)) {
      points += times_declared(said) * setting_.rules.points(said.action, setting_.trump);
      if (said.cards) {
        lay_listed(said.action, *said.cards);
      } else {
        lay_whole(said.action);
      }
    }
    check();
    Cards lost;
    for (const Cards of_class : setting_.forgets ? missing_ : decltype(missing_)()) lost |= of_class;
    for (const int id : BitsOf(setting_.forgets ? kSingleMelds : 0))
      lost |= Cards(played_from(hand_, action_with_id(id), setting_.trump), 0);
    return {hand_, lost, points};
  }

 private:
  // A single meld that lists both copies of a card was declared twice.
  int times_declared(const Said& said) const {
    if (!said.cards || shape_of(said.action, setting_.trump).is_double) return 1;
    Faces seen = 0;
    for (const Listed& listed : *said.cards) {
      if ((seen & listed.card.bit()) != 0) return 2;
      seen |= listed.card.bit();
    }
    return 1;
  }

  Cards used_for(Action meld) const {
    return meld == Action::kExchange ? hand_.face_up : hand_.served_in(shape_of(meld, setting_.trump).kind);
  }

  // The copy that the meld takes, or none if the player cannot hold it.
  Cards copy_for(Action meld, Listed listed) const {
    const Faces face = listed.card.bit();
    const bool second = listed.starred || (used_for(meld).first() & face) != 0;
    return ((second ? Cards(0, face) : Cards(face, 0)) & setting_.possible).without(used_for(meld));
  }

  void lay(Action meld, Cards copy) {
    hand_.held = hand_.face_up |= copy;
    if (meld == Action::kExchange) return;
    hand_.served_in(shape_of(meld, setting_.trump).kind) |= copy;
    if (meld == Action::kRun) hand_.served_in(MeldClass::kMarriage) |= copy & Cards::both_of(kCouples);
  }

  void lay_listed(Action meld, const std::vector<Listed>& cards) {
    const Faces faces =
        meld == Action::kExchange ? run_of(setting_.trump) : shape_of(meld, setting_.trump).faces;
    for (const Listed& listed : cards) {
      if ((faces & listed.card.bit()) == 0) {
        throw std::invalid_argument(to_text(meld) + " cannot have " + to_text(listed.card) +
                                    " when trump is " + to_text(setting_.trump));
      }
      const Cards copy = copy_for(meld, listed);
      if (copy.empty()) fail_to_hold(meld, listed.card);
      lay(meld, copy);
    }
  }

  // Without brackets, a card lies there unless it can only have been played. Doubt is refused.
  void lay_whole(Action meld) {
    if (meld == Action::kExchange)
      throw std::invalid_argument("name the card taken, as in exchange(AH), or leave it out if it is gone");
    const MeldShape& shape = shape_of(meld, setting_.trump);
    const Cards melded_before = hand_.melded();
    bool fresh = !setting_.rules.fresh_card;
    Cards(shape.faces, shape.is_double ? shape.faces : 0).for_each([&](Card card) {
      const Cards copy = copy_for(meld, {card, false});
      const bool played = setting_.gone.count(card) > 0;
      if (copy.empty() && !played && !setting_.forgets) fail_to_hold(meld, card);
      if (copy.empty()) {
        Cards& missing = missing_[static_cast<int>(shape.kind)];
        if (missing.count(card) == 2) fail_to_hold(meld, card);
        missing.add(card);
      }
      if (!copy.empty() && played && !shape.is_double) {
        throw std::invalid_argument("one " + to_text(card) + " is gone, which may be that of " +
                                    to_text(meld) + ": list the cards that still lie there, as in " +
                                    to_text(meld) + "(" + to_text(Cards(shape.faces, 0)) + ")");
      }
      fresh = fresh || (copy & melded_before).empty();
      lay(meld, copy);
    });
    if (!fresh) {
      throw std::invalid_argument(
          "under these rules " + to_text(meld) +
          " needs a fresh card: list its cards in brackets, with * after a second copy");
    }
  }

  [[noreturn]] static void fail_to_hold(Action meld, Card card) {
    throw std::invalid_argument(to_text(meld) + " needs a " + to_text(card) +
                                ", and this player cannot hold one that is free for it");
  }

  void check() const {
    if (hand_.face_up != hand_.face_up.stacked())
      throw std::invalid_argument("a * marks a second copy, but the first is not face up");
    for (const int id : BitsOf(setting_.forgets ? 0 : kSingleMelds)) {
      const Faces lost = played_from(hand_, action_with_id(id), setting_.trump) & ~setting_.gone.any();
      if (lost != 0) {
        throw std::invalid_argument(to_text(action_with_id(id)) + " lacks " + to_text(Cards(lost, 0)) +
                                    ", which is neither on the table nor gone");
      }
    }
  }

  const MeldSetting& setting_;
  Hand hand_;
  std::array<Cards, 4> missing_;  // from whole melds, by class
};

}  // namespace

Melds parse_melds(std::string_view text, const MeldSetting& setting) {
  return MeldReader(setting).read(text);
}

std::vector<LaidMeld> laid_melds(const Hand& hand, Suit trump) {
  std::vector<LaidMeld> melds;
  const auto add = [&](Action meld, Cards copies) {
    if (!copies.empty()) melds.push_back({meld, copies});
  };
  for (const int id : BitsOf(kSingleMelds))
    add(action_with_id(id), copies_in(hand, action_with_id(id), trump));
  add(Action::kExchange, hand.face_up.without(hand.melded()));
  return melds;
}

std::string melds_to_text(const Hand& hand, Suit trump) {
  std::vector<std::string> items;
  for (const auto& [meld, copies] : laid_melds(hand, trump)) {
    std::vector<std::string> cards;
    for (const int bit : BitsOf(copies.bits()))
      cards.push_back(to_text(Card(bit % 32)) + (bit < 32 ? "" : "*"));
    items.push_back(to_text(meld) + "(" + joined(cards, " ") + ")");
  }
  return joined(items, " ");
}

int fewest_declarations(const Hand& hand, Suit trump) {
  int count = 0;
  for (const int id : BitsOf(kSingleMelds))
    count += copies_in(hand, action_with_id(id), trump).empty() ? 0 : 1;
  return count;
}

}  // namespace pinochle
