#include "pinochle/search/objective.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace pinochle {
namespace {

constexpr int kStep = 25;
constexpr int kSide = 41;
constexpr float kLongest = kStep * (kSide - 1);

// In ten-thousandths. Row i is for a non-dealer who needs 25 i points, or 5 in row 0; columns are the
// dealer's.
constexpr std::array<std::uint16_t, kSide * kSide> kChances = {
#include "match_table.inc"
};

}  // namespace

int margin_of(const View& view) {
  const int first =
      margin_so_far(view.position.table, view.rules) - view.start_scores[0] + view.start_scores[1];
  return view.position.seat == 0 ? first : -first;
}

float match_chance(float non_dealer_needs, float dealer_needs) {
  if (const float most = std::max(non_dealer_needs, dealer_needs); most > kLongest) {
    // In a longer match a lead counts for less, by the root of the length.
    const float length = (non_dealer_needs + dealer_needs) / 2;
    const float gap = (non_dealer_needs - dealer_needs) * std::sqrt(std::min(kLongest / length, 1.0F));
    non_dealer_needs = kLongest + std::min(gap, 0.0F);
    dealer_needs = kLongest - std::max(gap, 0.0F);
  }
  const float row = std::clamp(non_dealer_needs, 0.0F, kLongest - 0.01F) / kStep;
  const float column = std::clamp(dealer_needs, 0.0F, kLongest - 0.01F) / kStep;
  const auto along = [column](int whole_row) {
    const int at = kSide * whole_row + static_cast<int>(column);
    return static_cast<float>(kChances[at]) +
           static_cast<float>(kChances[at + 1] - kChances[at]) * (column - std::floor(column));
  };
  const float upper = along(static_cast<int>(row));
  return (upper + (along(static_cast<int>(row) + 1) - upper) * (row - std::floor(row))) / 10'000;
}

}  // namespace pinochle
