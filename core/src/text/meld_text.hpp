// A player's face-up cards as a list of melds, such as "marriage:S kings(KC KD) exchange(AH)".
#pragma once

#include <string>
#include <string_view>

#include "pinochle/hand.hpp"
#include "pinochle/rules.hpp"

namespace pinochle {

struct MeldSetting {
  Cards possible;  // the cards that this player may hold
  Cards gone;
  Suit trump;
  const Rules& rules;
  bool forgets;  // whether `gone` is only a part of what has been played
};

struct Melds {
  Hand hand;       // holds the face-up cards alone
  Cards lost;      // if the setting `forgets`: the cards that must have been played from them
  int points = 0;  // that they scored
};

// Throws std::invalid_argument.
Melds parse_melds(std::string_view text, const MeldSetting& setting);
std::string melds_to_text(const Hand& hand, Suit trump);

// The fewest declarations that leave these cards face up.
int fewest_declarations(const Hand& hand, Suit trump);

}  // namespace pinochle
