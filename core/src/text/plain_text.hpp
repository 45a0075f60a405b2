// Undoes what keyboards, editors and phones do to typed text.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace pinochle {

// With ASCII for spaces, line ends, digits, dashes and quotes, and with one glyph for each suit.
std::string plain_text(std::string_view typed);

// The same without comments, bullets and bold marks. Every line keeps its number.
// Throws std::invalid_argument for text that was not saved as plain Unicode.
std::string plain_lines(std::string_view typed);

// `words` has spaces between them.
bool is_among_words(std::string_view word, std::string_view words);

inline void require(bool holds, const std::string& otherwise) {
  if (!holds) throw std::invalid_argument(otherwise);
}

}  // namespace pinochle
