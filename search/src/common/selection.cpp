#include "pinochle/search/selection.hpp"

#include <numbers>

namespace pinochle::detail {
namespace {

// Computed by the compiler, as std::log rounds differently from one platform to the next.
constexpr double log_of_mantissa(double mantissa) {
  const double ratio = (mantissa - 1) / (mantissa + 1);
  double sum = 0;
  double power = ratio;
  for (int odd = 1; odd < 24; odd += 2, power *= ratio * ratio) sum += power / odd;
  return 2 * sum;
}

constexpr std::array<float, 32 << 7> root_logs() {
  std::array<double, 128> mantissas{};
  for (int i = 0; i < 128; ++i) mantissas[i] = log_of_mantissa(1 + i / 128.0);
  std::array<float, 32 << 7> table{};
  double root = 0.1;
  for (int i = 1; i < 32 << 7; ++i) {
    const double log = (i >> 7) * std::numbers::ln2 + mantissas[i & 127];
    // Newton's steps, from the neighbour's root.
    for (int step = 0; step < 4; ++step) root = (root + log / root) / 2;
    table[i] = static_cast<float>(root);
  }
  return table;
}

constexpr std::array<float, 32 << 7> kAll = root_logs();

}  // namespace

constinit const std::array<float, 32 << 7> kRootLogs = kAll;
constinit const std::array<float, 1 << 14> kFirstRootLogs = [] {
  std::array<float, 1 << 14> table{};
  for (int count = 1; count < 1 << 14; ++count) table[count] = kAll[root_log_place(count)];
  return table;
}();

}  // namespace pinochle::detail
