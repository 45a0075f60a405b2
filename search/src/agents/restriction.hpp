// The option `never`: habits that an agent goes without in the stock phase, so that their worth can be
// measured.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "pinochle/position.hpp"

namespace pinochle {

class Restriction {
 public:
  // Binds the option to this object.
  Options::Option option();

  // All the legal actions, if it would leave none.
  Actions allowed(const Position& position, Actions legal) const;

  static constexpr int kHabits = 22;

 private:
  bool parse(std::string_view text);
  std::string text() const;

  // For each habit, one bit for each trick in which it is barred.
  std::array<std::uint16_t, kHabits> tricks_{};
  bool any_ = false;
};

}  // namespace pinochle
