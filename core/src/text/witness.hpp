// Follows a deal from one side of the table.
#pragma once

#include <optional>

#include "pinochle/deal.hpp"

namespace pinochle {

// Each step is taken in a whole deal that fits all that was seen, so the rules are those of Deal.
// A step that none allows throws std::invalid_argument, with the reason in the player's terms.
class Witness {
 public:
  Witness(Cards hand, Card upcard, const Rules& rules, int seat, int dealer, Scores scores);

  const View& view() const { return view_; }

  void play(Card card);
  // `fresh` is the opponent's new card, where `fresh_card` lets a meld have one of several.
  // `draw` is the player's own. Without it, a declaration that leads to one is only checked: returns false.
  bool declare(Action declaration, std::optional<Card> fresh, std::optional<Card> draw);

 private:
  std::optional<View> after(Action action, Cards concealed, std::optional<Card> fresh,
                            std::optional<Card> draw);
  std::optional<Card> fresh_card_of(Action meld, std::optional<Card> named);
  Cards shown_by(Action declaration, std::optional<Card> fresh) const;
  void check_unseen(Cards cards) const;
  void check_draw(Card draw, Cards shown) const;
  bool is_my_turn() const { return view_.position.is_my_turn(); }

  View view_;
  Rng rng_{0};
};

// Whether the rules alone do not tell which copies this meld takes from a hand that is seen like this.
bool needs_fresh_copy(const Hand& seen, Action meld, Suit trump, const Rules& rules);

}  // namespace pinochle
