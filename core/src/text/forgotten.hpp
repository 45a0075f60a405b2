// Guessing the cards that a typed position leaves out of `gone`.
#pragma once

#include <optional>

#include "pinochle/view.hpp"

namespace pinochle {

// The same view with a guess drawn evenly from those that fit the points given, if any is found.
std::optional<View> guessed_afresh(const View& view, std::uint64_t seed);

}  // namespace pinochle
