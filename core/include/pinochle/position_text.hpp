// A position as one line of text, in the terms of someone at the table. docs/reference/notation.md gives the
// form.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "pinochle/view.hpp"

namespace pinochle {

inline constexpr std::size_t kLongestPosition = 4096;  // bytes

// A view that `is_typed()`, of the player to act. Throws std::invalid_argument, with the reason, for text
// that cannot be read and for a position that cannot occur.
View parse_position(std::string_view text);

// What `parse_position` reads back as the same position and rules. Throws unless it is this player's turn.
std::string position_text(const View& view);

struct LaidMeld {
  Action meld;   // a single one, or the exchange
  Cards copies;  // that still lie there
};

// The face-up cards, grouped as a position's text has them. A card may be in several melds.
std::vector<LaidMeld> laid_melds(const Hand& hand, Suit trump);

}  // namespace pinochle
