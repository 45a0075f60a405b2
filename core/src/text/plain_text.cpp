#include "plain_text.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "pinochle/text.hpp"

namespace pinochle {
namespace {

// Each script's 0, which its other digits follow. From Unicode 14, without the historic scripts.
constexpr std::u32string_view kZeros =
    U"\u0660\u06F0\u07C0\u0966\u09E6\u0A66\u0AE6\u0B66\u0BE6\u0C66\u0CE6\u0D66\u0DE6\u0E50\u0ED0\u0F20\u1040"
    U"\u1090\u17E0\u1810\u1946\u19D0\u1A80\u1A90\u1B50\u1BB0\u1C40\u1C50\uA620\uA8D0\uA900\uA9D0\uA9F0\uAA50"
    U"\uABF0\U0001D7CE\U0001D7D8\U0001D7E2\U0001D7EC\U0001D7F6";

constexpr std::array<std::pair<std::u32string_view, std::string_view>, 14> kLookalikes = {{
    {U"\u00A0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200A\u200B\u202F\u205F"
     U"\u3000\uFEFF\x1A",
     " "},
    {U"\r\v\f\u0085\u2028\u2029", "\n"},
    // Marks of direction, joiners, and what makes an emoji of the character before.
    {U"\u00AD\u061C\u200C\u200D\u200E\u200F\u202A\u202B\u202C\u202D\u202E\u2060\u2066\u2067\u2068\u2069"
     U"\uFE0E\uFE0F\u20E3",
     ""},
    {U"\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-"},
    {U"\u2022\u2023\u25E6\u2043", "- "},
    {U"\u2018\u2019\u02BC", "'"},
    {U"\u201C\u201D\u201E\u00AB\u00BB", "\""},
    {U"\u060C\u066C\u3001\u00B7", ","},
    {U"\u061B", ";"},
    {U"\u3002\u2026", "."},
    {U"\u2667\u2618", "♣"},
    {U"\u2662\u25C6\u25C7\u2B25\u2B26\U0001F536\U0001F537\U0001F538\U0001F539", "♦"},
    {U"\u2661\u2763\u2764\U0001F5A4\U0001F499\U0001F49A\U0001F49B\U0001F49C\U0001F90D\U0001F9E1", "♥"},
    {U"\u2664", "♠"},
}};

// The block of playing cards has a row of 16 for each suit.
std::optional<std::string> pictured_card(char32_t code) {
  constexpr std::string_view kRow = " A       9TJ QK ";
  if (code < 0x1F0A0 || code > 0x1F0DF || kRow[code % 16] == ' ') return {};
  return std::string{' ', kRow[code % 16], std::string_view("SHDC")[(code - 0x1F0A0) / 16], ' '};
}

std::optional<std::string> plain_form(char32_t code) {
  constexpr char32_t kFullWidth = 0xFF01 - '!';
  if (code >= kFullWidth + '!' && code <= kFullWidth + '~')
    return std::string{static_cast<char>(code - kFullWidth)};
  for (const char32_t zero : kZeros) {
    if (code >= zero && code < zero + 10) return std::string{static_cast<char>('0' + code - zero)};
  }
  for (const auto& [codes, plain] : kLookalikes) {
    if (codes.find(code) != std::u32string_view::npos) return std::string(plain);
  }
  return pictured_card(code);
}

// The first character and its length. A stray byte stands alone, as the replacement character.
std::pair<char32_t, std::size_t> first_character(std::string_view text) {
  const auto first = static_cast<unsigned char>(text.front());
  if (first < 0x80) return {first, 1};
  const std::size_t length = first >= 0xF0 ? 4 : first >= 0xE0 ? 3 : 2;
  if (first < 0xC2 || length > text.size()) return {0xFFFD, 1};
  char32_t code = first & (0x7FU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xC0) != 0x80) return {0xFFFD, 1};
    code = code << 6 | static_cast<char32_t>(byte & 0x3F);
  }
  return {code, length};
}

std::string without_marks(std::string_view typed) {
  std::string line;
  for (const char letter : trimmed(typed.substr(0, typed.find('#')))) {
    line += letter;
    if (line.ends_with("**")) line.resize(line.size() - 2);
  }
  if (line.starts_with("```")) return "";
  const bool bullet = line.size() > 1 && std::string_view("-*>").find(line[0]) != std::string_view::npos &&
                      (line[1] == ' ' || line[1] == '\t');
  return bullet ? std::string(trimmed(std::string_view(line).substr(2))) : line;
}

}  // namespace

bool is_among_words(std::string_view word, std::string_view words) {
  return std::ranges::count(split(words, " "), word) > 0;
}

std::string plain_text(std::string_view typed) {
  std::string text;
  while (!typed.empty()) {
    if (typed.starts_with("\r\n")) typed.remove_prefix(1);
    const auto [code, length] = first_character(typed);
    const std::optional<std::string> plain = code >= ' ' && code <= '~' ? std::nullopt : plain_form(code);
    text += plain ? std::string_view(*plain) : typed.substr(0, length);
    typed.remove_prefix(length);
  }
  return text;
}

std::string plain_lines(std::string_view typed) {
  const std::string plain = plain_text(typed);
  require(!trimmed(plain).starts_with("{\\rtf"), "this is rich text (RTF): save it as plain text");
  std::string text;
  for (std::size_t at = 0, number = 1; at <= plain.size(); ++number) {
    const std::size_t end = std::min(plain.find('\n', at), plain.size());
    const std::string line = without_marks(std::string_view(plain).substr(at, end - at));
    require(line.find("\uFFFD") == std::string::npos && line.find('\0') == std::string::npos,
            "line " + std::to_string(number) + " has a character that cannot be read: save it as UTF-8");
    text += line + (end < plain.size() ? "\n" : "");
    at = end + 1;
  }
  return text;
}

}  // namespace pinochle
