// Cuts a typed position, or the start of a record's deal, into its fields.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "pinochle/rules.hpp"

namespace pinochle {

enum class Field : std::uint8_t {
  kHand,
  kUpcard,
  kTrump,
  kLed,
  kTurn,
  kMelds,
  kTheirMelds,
  kTheirHand,
  kGone,
  kTrick,
  kStock,
  kWon,
  kScores,
  kDealer,
  kSeat,
  kRules
};

std::string name_of(Field field);
// The field whose name and sign start the text.
std::optional<Field> field_at_start(std::string_view text);
// Such as "v2".
bool is_a_version(std::string_view text);

class PositionFields {
 public:
  static constexpr int kCount = static_cast<int>(Field::kRules) + 1;
  static constexpr std::string_view kVersion = "v1";

  // Takes `plain_lines`. Errors name their line if the text is of a record, which it starts at `first_line`.
  // Throws std::invalid_argument for another version, and for an unknown or repeated field.
  explicit PositionFields(std::string_view text, int first_line = 0);

  // A field that is empty counts as left out.
  bool has(Field field) const { return !entry(field).value.empty(); }
  bool has_version() const { return has_version_; }

  // Puts the field's name before any error of `parse`.
  template <class Parse>
  auto read(Field field, Parse parse) const {
    try {
      return parse(std::string_view(entry(field).value));
    } catch (const std::invalid_argument& error) {
      fail(field, error.what());
    }
  }
  [[noreturn]] void fail(Field field, const std::string& reason) const;

  // The index of the first group of spellings that has the field's word.
  std::optional<int> word(Field field, const std::vector<std::string_view>& groups) const;
  std::optional<int> number(Field field, int low, int high) const;
  // One number or two, as in "120,80", "120-80" or "1,020 to 980".
  std::vector<int> points(Field field, const Rules& rules) const;
  // Yours and theirs.
  std::optional<std::array<int, 2>> scores(const Rules& rules) const;
  // `upcard`, or a card given as `trump`.
  std::optional<Card> upcard() const;
  std::optional<int> seat() const { return word(Field::kSeat, {"0", "1"}); }
  // 0 for you.
  std::optional<int> dealer() const { return word(Field::kDealer, {"me i", "them they opponent"}); }

 private:
  struct Entry {
    bool given = false;
    std::string value;
    std::string suspect;  // its last words and the next field's name, which may be meant as one name
    int line = 0;
  };

  const Entry& entry(Field field) const { return entries_[static_cast<int>(field)]; }
  void store(std::optional<Field> field, std::string_view text, std::string_view next_name);
  void refuse_unknown_names(std::optional<Field> field, std::string_view text) const;
  void read_version(std::string_view text, int line);
  [[noreturn]] void fail_at(int line, const std::string& reason) const;
  [[noreturn]] void fail_as_no_field(std::string_view name, int line) const;

  std::array<Entry, kCount> entries_;
  std::string suspect_;  // the latest
  bool is_record_;
  bool has_version_ = false;
  int line_;
};

}  // namespace pinochle
