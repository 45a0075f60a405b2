#include "agents/parts/deal_clock.hpp"

#include <algorithm>
#include <array>

namespace pinochle {
namespace {

// By stock trick: about the points a deal that `champion` gains there over its policy. Trick 12 has few
// worlds, and needs less time than its gain would give it.
constexpr std::array<double, kStockTricks> kWeights = {0.3, 0.3, 0.35, 0.4, 0.5, 0.6,
                                                       1.0, 1.3, 1.7,  2.3, 2.7, 1.2};
constexpr double kPlayoffWeight = 0.5;  // not fitted
// A player has a card to choose in each trick, and a declaration in about a quarter of them.
constexpr double kDeclarationsPerTrick = 0.25;

// A search ends early when its move is clear, so those to come are expected to use this much of their shares.
constexpr double kShareUsed = 0.7;

double weight_of(int trick, bool searches_playoff) {
  return trick < kStockTricks ? kWeights[trick] : searches_playoff ? kPlayoffWeight : 0;
}

// Of this decision and those to come.
double weight_from(int trick, Phase phase, bool searches_playoff) {
  double sum = phase == Phase::kMeld ? -kDeclarationsPerTrick * kWeights[trick] : 0;
  // The last trick leaves no choice.
  for (int next = trick; next < std::max(kTricks - 1, trick + 1); ++next)
    sum += weight_of(next, searches_playoff) * (next < kStockTricks ? 1 + kDeclarationsPerTrick : 1);
  return sum;
}

}  // namespace

double DealClock::usually_left(const Table& table) const {
  return ms * weight_from(table.trick, table.phase, searches_playoff) /
         weight_from(0, Phase::kLead, searches_playoff);
}

double DealClock::share(const Table& table, double left) const {
  // Zero would mean no limit.
  constexpr double kLeast = 1e-3;
  const double weight = weight_of(table.trick, searches_playoff);
  if (weight == 0) return kLeast;
  const double later = weight_from(table.trick, table.phase, searches_playoff) - weight;
  return std::max(left * weight / (weight + kShareUsed * later), kLeast);
}

}  // namespace pinochle
