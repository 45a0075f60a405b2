// The values of the fields that positions and records share.
#include <algorithm>
#include <charconv>

#include "card_words.hpp"
#include "pinochle/notation.hpp"
#include "pinochle/text.hpp"
#include "plain_text.hpp"
#include "position_fields.hpp"

namespace pinochle {
namespace {

constexpr std::string_view kDigits = "0123456789";

// It may have a mark before its thousands.
std::optional<int> whole_number(std::string_view text) {
  std::string digits(text);
  const std::size_t mark = digits.find_first_of(",.' ");
  if ((mark == 1 || mark == 2) && digits.size() == mark + 4 && digits[0] != '0') digits.erase(mark, 1);
  int value = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, value);
  if (error != std::errc() || stop != end || value < 0 || value > kMaxTarget) return {};
  return value;
}

// Every way to read the text as two numbers.
std::vector<std::vector<int>> pairs_in(std::string_view text) {
  std::vector<std::vector<int>> pairs;
  for (std::size_t gap = text.find_first_not_of(kDigits); gap < text.size();) {
    const std::size_t second = std::min(text.find_first_of(kDigits, gap), text.size());
    const std::string_view between = text.substr(gap, second - gap);
    const bool negative = between.size() > 1 && between.back() == '-';
    const bool parts =
        trimmed(between).empty() || is_among_words(lowered(trimmed(between)), ", ; - : / to v vs");
    const auto mine = whole_number(text.substr(0, gap));
    const auto theirs = whole_number(text.substr(second));
    if (parts && !negative && mine && theirs) pairs.push_back({*mine, *theirs});
    gap = text.find_first_not_of(kDigits, second);
  }
  return pairs;
}

}  // namespace

std::optional<int> PositionFields::word(Field field, const std::vector<std::string_view>& groups) const {
  if (!has(field)) return {};
  std::vector<std::string> allowed;
  for (const std::string_view group : groups) {
    if (is_among_words(lowered(entry(field).value), group)) return static_cast<int>(allowed.size());
    allowed.emplace_back(split(group, " ").front());
  }
  fail(field, in_quotes(entry(field).value) + " is not " + joined(allowed, " or "));
}

std::optional<int> PositionFields::number(Field field, int low, int high) const {
  if (!has(field)) return {};
  const std::optional<int> value = whole_number(entry(field).value);
  if (value && *value >= low && *value <= high) return value;
  fail(field, in_quotes(entry(field).value) + " is not a number from " + std::to_string(low) + " to " +
                  std::to_string(high));
}

std::vector<int> PositionFields::points(Field field, const Rules& rules) const {
  const std::string& text = entry(field).value;
  const std::optional<int> one = whole_number(text);
  const std::vector<std::vector<int>> pairs = pairs_in(text);
  // What we write has a version, and there "1,200" is always two numbers.
  const bool thousands = one && !has_version_ && text.size() > 4 &&
                         (text[text.size() - 3] == '0' || (*one / 1000 == 1 && *one < rules.target));
  if (one && (pairs.empty() || thousands)) return {*one};
  if (pairs.size() != 1) fail(field, in_quotes(text) + " is not your points and then theirs, such as 120,80");
  return pairs.front();
}

std::optional<std::array<int, 2>> PositionFields::scores(const Rules& rules) const {
  if (!has(Field::kScores)) return {};
  const std::vector<int> both = points(Field::kScores, rules);
  if (both.size() != 2) fail(Field::kScores, "give yours and then theirs, such as 120,80 or 1,020 to 980");
  if (const int top = std::ranges::max(both); top >= rules.target) {
    fail(Field::kScores,
         std::to_string(top) + " has already won the match, whose target is " + std::to_string(rules.target));
  }
  return std::array{both[0], both[1]};
}

std::optional<Card> PositionFields::upcard() const {
  const auto as_card = cards_if_any(entry(Field::kTrump).value).value_or(std::vector<Card>());
  if (!has(Field::kUpcard)) return as_card.size() == 1 ? std::optional(as_card[0]) : std::nullopt;
  // Beside a trump suit, its rank is enough.
  const std::string& typed = entry(Field::kUpcard).value;
  const std::string in_full = typed + " of " + entry(Field::kTrump).value;
  const bool is_a_rank =
      !cards_if_any(typed) && cards_if_any(in_full).value_or(std::vector<Card>()).size() == 1;
  const Card card = is_a_rank ? parse_card(in_full) : read(Field::kUpcard, parse_card);
  if (has(Field::kTrump) &&
      card.suit() != (as_card.size() == 1 ? as_card[0].suit() : read(Field::kTrump, parse_suit)))
    fail(Field::kUpcard, to_text(card) + " is not of the trump suit");
  // After an exchange the upcard is the dix, whatever was turned.
  if (as_card.size() == 1 && as_card[0] != card && card.rank() != Rank::kNine)
    fail(Field::kUpcard, to_text(card) + " is not the card given as trump");
  return card;
}

}  // namespace pinochle
