// Small helpers for reading users' text and quoting it back in errors.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace pinochle {

// Lowers ASCII letters alone, whatever the locale.
std::string lowered(std::string_view text);
std::string_view trimmed(std::string_view text);
// The pieces between any of the `separators`, without empty ones.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);
std::string joined(const std::vector<std::string>& items, std::string_view separator);
// In quotes and cut short, as valid UTF-8 with no control character.
std::string in_quotes(std::string_view text, std::size_t longest = 60);

}  // namespace pinochle
