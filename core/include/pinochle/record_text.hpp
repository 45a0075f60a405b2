// Deals as one player saw them, in plain text. docs/reference/notation.md gives the form.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "pinochle/view.hpp"

namespace pinochle {

inline constexpr std::size_t kLongestRecord = 1'000'000;  // bytes

// A view for each deal, where its record stops. Throws std::invalid_argument, with the line and the reason.
std::vector<View> parse_record(std::string_view text);

// What `parse_record` reads back as the same view. Throws for one that `is_typed()`.
std::string record_text(const View& view);

}  // namespace pinochle
