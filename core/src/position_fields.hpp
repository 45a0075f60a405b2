// Cuts a typed position into its fields, without reading their values.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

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
  kWon,
  kScores,
  kDealer,
  kSeat,
  kRules
};

std::string name_of(Field field);

class PositionFields {
 public:
  static constexpr int kCount = static_cast<int>(Field::kRules) + 1;
  static constexpr std::string_view kVersion = "v1";

  // Throws std::invalid_argument for another version, and for an unknown or repeated field.
  explicit PositionFields(std::string_view typed);

  // A field that is empty counts as left out.
  bool has(Field field) const { return !value(field).empty(); }

  // Puts the field's name before any error of `parse`.
  template <class Parse>
  auto read(Field field, Parse parse) const {
    try {
      return parse(value(field));
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(name_of(field) + ": " + error.what());
    }
  }

 private:
  std::string_view value(Field field) const {
    const std::optional<std::string>& text = values_[static_cast<int>(field)];
    return text ? std::string_view(*text) : std::string_view();
  }
  void store(std::optional<Field> field, std::string_view text);

  std::array<std::optional<std::string>, kCount> values_;
};

}  // namespace pinochle
