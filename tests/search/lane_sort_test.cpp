#include "fast/lane_sort.hpp"

#include <catch2/catch_test_macros.hpp>
#include <vector>

#include "pinochle/random.hpp"
#include "pinochle/sampler.hpp"

namespace pinochle::testing {
namespace {

TEST_CASE("Each lane is sorted as std::sort would, at every length") {
  Rng rng(1);
  for (int round = 0; round < 100 * (Sampler::kMostUnseen + 1); ++round) {
    const int count = round % (Sampler::kMostUnseen + 1);
    std::array<simd::Vector<simd::kNativeLanes>, Sampler::kMostUnseen> keys{};
    std::array<std::vector<int>, simd::kNativeLanes> lists;
    for (int lane = 0; lane < simd::kNativeLanes; ++lane) {
      // Few values make ties.
      for (int i = 0; i < count; ++i) keys[i][lane] = lists[lane].emplace_back(rng.below(2 << lane));
      std::ranges::sort(lists[lane]);
    }
    simd::sort_lanes(keys, count);
    bool alike = true;
    for (int lane = 0; lane < simd::kNativeLanes; ++lane) {
      for (int i = 0; i < count; ++i) alike = alike && keys[i][lane] == lists[lane][i];
    }
    CAPTURE(count);
    REQUIRE(alike);
  }
}

}  // namespace
}  // namespace pinochle::testing
