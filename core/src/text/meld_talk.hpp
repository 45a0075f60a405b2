// Declarations as players say them: "marriage:H", "kings around", "80 kings", or just "KH QH".
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "pinochle/rules.hpp"

namespace pinochle {

struct Listed {
  Card card;
  bool starred;  // the player's second copy
};

struct Said {
  Action action;
  std::optional<std::vector<Listed>> cards;  // if they were named
};

// In the order given, `pass` included. Throws std::invalid_argument, naming the word that is no meld.
std::vector<Said> declarations_said(std::string_view text, Suit trump, const Rules& rules);

}  // namespace pinochle
