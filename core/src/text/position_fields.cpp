#include "position_fields.hpp"

#include <algorithm>

#include "card_words.hpp"
#include "pinochle/text.hpp"

namespace pinochle {
namespace {

// In the order of Field. The first spelling is the one that we write.
constexpr std::array<std::string_view, PositionFields::kCount> kFieldSpellings = {
    "hand my-hand",
    "upcard up-card turn-up turned-up trump-card",
    "trump trumps trump-suit",
    "led lead card-led they-led their-lead",
    "turn",
    "melds my-melds meld my-meld",
    "their-melds their-meld opponent-melds opponent's-melds opponent-meld opponent's-meld opp-melds",
    "their-hand opponent-hand opponent's-hand opp-hand",
    "gone played cards-gone cards-played",
    "trick",
    "stock",
    "won cards-won",
    "scores score",
    "dealer",
    "seat",
    "rules"};
constexpr std::string_view kEndsOfFields = "\n;|";

bool is_in_a_name(char letter) { return (letter >= 'a' && letter <= 'z') || letter == '-' || letter == '_'; }

// The field that starts the lowered text, and the length of its name with the sign after it.
std::optional<std::pair<Field, std::size_t>> label_of(std::string_view text) {
  const auto alike = [](char typed, char wanted) {
    return typed == wanted || (wanted == '-' && (typed == ' ' || typed == '_'));
  };
  for (int field = 0; field < PositionFields::kCount; ++field) {
    for (const std::string_view spelling : split(kFieldSpellings[field], " ")) {
      if (!std::ranges::equal(text.substr(0, spelling.size()), spelling, alike)) continue;
      const std::size_t sign = text.find_first_not_of(" \t", spelling.size());
      if (sign != std::string_view::npos && (text[sign] == '=' || text[sign] == ':'))
        return std::pair(static_cast<Field>(field), sign + 1);
    }
  }
  return {};
}

std::string_view without_separators(std::string_view text) {
  constexpr std::string_view kSeparators = " \t\n;,.|\"'";
  text.remove_prefix(std::min(text.find_first_not_of(kSeparators), text.size()));
  return text.substr(0, text.find_last_not_of(kSeparators) + 1);
}

int lines_in(std::string_view text) { return static_cast<int>(std::ranges::count(text, '\n')); }

// What follows the last end of a field, if that is words alone.
std::string_view last_words(std::string_view text) {
  const std::size_t end = text.find_last_of(kEndsOfFields);
  const std::string_view words = end == std::string_view::npos ? "" : trimmed(text.substr(end + 1));
  return words.find_first_of("0123456789:=()") == std::string_view::npos ? words : "";
}

// Cards on lines of their own, such as "Hearts: A K Q 9", are the hand, unless they go on a list of cards.
std::size_t start_of_hand(std::optional<Field> field, std::string_view text) {
  if (field >= Field::kMelds && field <= Field::kGone) return std::string_view::npos;
  const auto holds_cards = [text](std::size_t at) {
    return cards_if_any(text.substr(at)).value_or(std::vector<Card>()).size() > 1;
  };
  if (!field && holds_cards(0)) return 0;
  const std::size_t end = text.find_first_of(kEndsOfFields, text.find_first_not_of(" \t\n"));
  return end != std::string_view::npos && holds_cards(end) ? end : std::string_view::npos;
}

}  // namespace

std::string name_of(Field field) {
  return std::string(split(kFieldSpellings[static_cast<int>(field)], " ").front());
}

std::optional<Field> field_at_start(std::string_view text) {
  const auto label = label_of(lowered(text));
  return label ? std::optional(label->first) : std::nullopt;
}

bool is_a_version(std::string_view text) {
  return text.size() > 1 && (text[0] == 'v' || text[0] == 'V') &&
         text.find_first_not_of("0123456789", 1) == std::string_view::npos;
}

PositionFields::PositionFields(std::string_view text, int first_line)
    : is_record_(first_line > 0), line_(first_line) {
  const std::string lower = lowered(text);
  struct Piece {
    std::optional<Field> field;
    std::string_view text;
    std::string_view next_name;
  };
  std::vector<Piece> pieces;
  std::optional<Field> open;
  std::size_t start = 0;
  for (std::size_t at = 0; at < lower.size(); ++at) {
    if (at < start || !is_in_a_name(lower[at]) || (at > 0 && is_in_a_name(lower[at - 1]))) continue;
    const auto label = label_of(std::string_view(lower).substr(at));
    if (!label) continue;
    pieces.push_back({open, text.substr(start, at - start), text.substr(at, label->second - 1)});
    open = label->first;
    start = at + label->second;
  }
  pieces.push_back({open, text.substr(start), ""});
  const bool names_hand = std::ranges::count(pieces, Field::kHand, &Piece::field) > 0;
  for (const auto& [field, piece, next_name] : pieces) {
    const std::size_t hand = names_hand ? std::string_view::npos : start_of_hand(field, piece);
    store(field, piece.substr(0, hand), next_name);
    if (hand != std::string_view::npos) store(Field::kHand, piece.substr(hand), next_name);
  }
}

void PositionFields::store(std::optional<Field> field, std::string_view text, std::string_view next_name) {
  refuse_unknown_names(field, text);
  const int line = std::exchange(line_, line_ + lines_in(text));
  const std::string_view value = without_separators(text);
  if (!field) return read_version(value, line);
  Entry& stored = entries_[static_cast<int>(*field)];
  if (stored.given && !suspect_.empty()) fail_as_no_field(suspect_, line);
  if (stored.given) fail_at(line, name_of(*field) + " is given twice");
  const std::string words(last_words(text));
  const bool is_name = !words.empty() && !next_name.empty() && words != value && !cards_if_any(words);
  if (is_name) suspect_ = words + " " + std::string(trimmed(next_name));
  stored = {true, std::string(value == "-" || lowered(value) == "none" ? "" : value), is_name ? suspect_ : "",
            line};
}

// A colon may also follow a suit, a marriage or a number, and the rules have signs of their own.
void PositionFields::refuse_unknown_names(std::optional<Field> field, std::string_view text) const {
  for (std::size_t sign = text.find_first_of(":="); sign != std::string_view::npos;
       sign = text.find_first_of(":=", sign + 1)) {
    const std::string_view before = trimmed(text.substr(0, sign));
    const std::string_view word = before.substr(before.find_last_of(" \t\n;,|(") + 1);
    const std::string_view whole = last_words(before);
    if (field == Field::kRules) {
      if (text[sign] == '=' || whole.empty() || whole == before) continue;
    } else if (text[sign] == ':') {
      const bool in_melds = field == Field::kMelds || field == Field::kTheirMelds;
      const bool after_number = word.find_first_not_of("0123456789") == std::string_view::npos;
      if (after_number || suit_named(word) || (in_melds && lowered(word).ends_with("marriage"))) continue;
      if (in_melds && is_among_words(lowered(word),
                                     "double trump royal in dix run aces kings queens jacks around pinochle"))
        continue;
    }
    fail_as_no_field(whole.empty() ? word : whole, line_ + lines_in(before));
  }
}

void PositionFields::read_version(std::string_view text, int line) {
  has_version_ = !text.empty();
  if (text.empty() || lowered(text) == kVersion) return;
  if (!is_a_version(text)) fail_as_no_field(text, line);
  fail_at(line, std::string(is_record_ ? "this record" : "this position") + " has the format " +
                    in_quotes(text) + ", and this release reads " + std::string(kVersion));
}

void PositionFields::fail(Field field, const std::string& reason) const {
  const Entry& stored = entry(field);
  if (!stored.suspect.empty()) fail_as_no_field(stored.suspect, stored.line + 1 + lines_in(stored.value));
  fail_at(stored.given ? stored.line : line_, name_of(field) + ": " + reason);
}

void PositionFields::fail_at(int line, const std::string& reason) const {
  throw std::invalid_argument(is_record_ ? "line " + std::to_string(line) + ": " + reason : reason);
}

void PositionFields::fail_as_no_field(std::string_view name, int line) const {
  if (is_record_) {
    fail_at(line,
            in_quotes(name) +
                " is not a field of a record, which has hand, upcard, dealer, scores and rules, and then "
                "numbered tricks such as '1. 9C JC draw QD'");
  }
  std::vector<std::string> names(kCount);
  for (int field = 0; field < kCount; ++field) names[field] = name_of(static_cast<Field>(field));
  fail_at(line, in_quotes(name) +
                    " is not a field of a position. Write one as in 'hand: AH KH QH 9H AS QS JS AD JD 10C KC "
                    "9C; upcard: 10H', with the names " +
                    joined(names, ", "));
}

}  // namespace pinochle
