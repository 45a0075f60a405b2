#include "position_fields.hpp"

#include <algorithm>
#include <vector>

#include "pinochle/position_text.hpp"
#include "pinochle/text.hpp"

namespace pinochle {
namespace {

// In the order of Field. The first spelling is the one that we write.
constexpr std::array<std::string_view, PositionFields::kCount> kFieldSpellings = {
    "hand my-hand",
    "upcard up-card",
    "trump trumps",
    "led lead",
    "turn",
    "melds my-melds meld",
    "their-melds their-meld opponent-melds opponent's-melds",
    "their-hand opponent-hand opponent's-hand",
    "gone played",
    "won",
    "scores score",
    "dealer",
    "seat",
    "rules"};

bool is_in_a_name(char letter) { return (letter >= 'a' && letter <= 'z') || letter == '-' || letter == '_'; }

// The length of `spelling` and the sign after it, if `text` starts with them. Else 0.
std::size_t label_length(std::string_view text, std::string_view spelling) {
  const auto alike = [](char typed, char wanted) {
    return typed == wanted || (wanted == '-' && (typed == ' ' || typed == '_'));
  };
  if (!std::ranges::equal(text.substr(0, spelling.size()), spelling, alike)) return 0;
  const std::size_t sign = text.find_first_not_of(" \t", spelling.size());
  return sign != std::string_view::npos && (text[sign] == '=' || text[sign] == ':') ? sign + 1 : 0;
}

std::string with_plain_spaces(std::string_view typed) {
  std::string text(typed);
  for (const std::string_view blank : {"\u00A0", "\uFEFF"}) {
    for (std::size_t at = text.find(blank); at != std::string::npos; at = text.find(blank, at))
      std::fill_n(&text[at], blank.size(), ' ');
  }
  return text;
}

std::string_view without_separators(std::string_view text) {
  constexpr std::string_view kSeparators = " \t\r\n;,|\"'";
  text.remove_prefix(std::min(text.find_first_not_of(kSeparators), text.size()));
  return text.substr(0, text.find_last_not_of(kSeparators) + 1);
}

[[noreturn]] void fail_as_no_field(std::string_view text) {
  std::vector<std::string> names(PositionFields::kCount);
  for (int field = 0; field < PositionFields::kCount; ++field)
    names[field] = name_of(static_cast<Field>(field));
  throw std::invalid_argument(in_quotes(text) +
                              " is not a field of a position: write name=value, with the names " +
                              joined(names, ", "));
}

void check_version(std::string_view text) {
  const std::string version = lowered(text);
  if (version.empty() || version == PositionFields::kVersion) return;
  if (version.size() < 2 || version[0] != 'v' ||
      version.find_first_not_of("0123456789", 1) != std::string::npos)
    fail_as_no_field(text);
  throw std::invalid_argument("this position has the format " + in_quotes(text) +
                              ", and this release reads " + std::string(PositionFields::kVersion));
}

}  // namespace

std::string name_of(Field field) {
  return std::string(split(kFieldSpellings[static_cast<int>(field)], " ").front());
}

PositionFields::PositionFields(std::string_view typed) {
  if (typed.size() > kLongestPosition)
    throw std::invalid_argument("a position may have at most " + std::to_string(kLongestPosition) + " bytes");
  const std::string text = with_plain_spaces(typed);
  const std::string lower = lowered(text);
  std::optional<Field> open;
  std::size_t start = 0;
  for (std::size_t at = 0; at < lower.size(); ++at) {
    if (at < start || !is_in_a_name(lower[at]) || (at > 0 && is_in_a_name(lower[at - 1]))) continue;
    for (int field = 0; field < kCount && at >= start; ++field) {
      for (const std::string_view spelling : split(kFieldSpellings[field], " ")) {
        const std::size_t length = label_length(std::string_view(lower).substr(at), spelling);
        if (length == 0) continue;
        store(open, std::string_view(text).substr(start, at - start));
        open = static_cast<Field>(field);
        start = at + length;
        break;
      }
    }
  }
  store(open, std::string_view(text).substr(start));
}

void PositionFields::store(std::optional<Field> field, std::string_view text) {
  text = without_separators(text);
  if (const std::size_t sign = text.find('='); sign != std::string_view::npos && field != Field::kRules) {
    const std::string_view before = trimmed(text.substr(0, sign));
    fail_as_no_field(before.substr(before.find_last_of(" \t\r\n;,|") + 1));
  }
  if (!field) return check_version(text);
  std::optional<std::string>& stored = values_[static_cast<int>(*field)];
  if (stored) throw std::invalid_argument(name_of(*field) + " is given twice");
  stored = text == "-" || lowered(text) == "none" ? "" : text;
}

}  // namespace pinochle
