#include "fast/lane_rollouts.hpp"

#include <vector>

#include "fast/lane_policies.hpp"

namespace pinochle {

void roll_out_in_lanes(const Rollouts& rollouts, std::span<const RolloutStart> starts) {
  constexpr int kLanes = simd::kNativeLanes;
  constexpr int kTogether = 32;
  simd::with_group_for(rollouts, [&]<class Group>(const Group& empty) {
    std::vector<Group> groups;
    groups.reserve(kTogether / kLanes);
    std::array<simd::NativeWord, kTogether / kLanes> seeds{};
    std::array<Outcome*, kTogether> wanted{};
    std::array<Outcome, kTogether> found;
    for (auto next = starts.begin(); next != starts.end(); groups.clear()) {
      int count = 0;
      for (; next != starts.end() && count < kTogether; ++next) {
        const State& state = *next->state;
        if (state.is_over() || state.table.trick >= simd::end_of(rollouts)) {
          *next->outcome = {rollouts.finish(state), 0};
          continue;
        }
        if (count % kLanes == 0) groups.push_back(empty);
        groups.back().lanes.load(count % kLanes, state, next->gone);
        seeds[count / kLanes][count % kLanes] = static_cast<int>(next->luck);
        wanted[count++] = next->outcome;
      }
      for (std::size_t i = 0; i < groups.size(); ++i) groups[i].policy.restart(seeds[i]);
      simd::play_out(std::span(groups), simd::end_of(rollouts));
      for (int first = 0; first < count; first += kLanes)
        groups[first / kLanes].report(rollouts,
                                      std::span(found).subspan(first, std::min(kLanes, count - first)));
      for (int i = 0; i < count; ++i) *wanted[i] = found[i];
    }
  });
}

void LaneRollouts::operator()(std::span<State> states, std::span<Outcome> outcomes, Rng& rng) const {
  const auto repeats = static_cast<std::size_t>(options().repeats);
  if (states.size() * repeats == 1) {
    outcomes.front() = (*this)(states.front(), rng);
    return;
  }
  const std::uint64_t luck = rng.next();
  std::vector<Outcome> each(states.size() * repeats);
  std::vector<RolloutStart> starts;
  starts.reserve(each.size());
  for (std::size_t i = 0; i < states.size(); ++i) {
    const Cards gone = states[i].gone();
    for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
      const int seed = simd::lane_seeds<simd::Vector<4>>(derive_seed(luck, repeat), i)[0];
      starts.push_back({&states[i], gone, static_cast<std::uint32_t>(seed), &each[starts.size()]});
    }
  }
  roll_out_in_lanes(*this, starts);
  for (std::size_t i = 0; i < states.size(); ++i) {
    outcomes[i] = {};
    for (const Outcome& one : std::span(each).subspan(i * repeats, repeats)) {
      outcomes[i].reward += one.reward / static_cast<float>(repeats);
      outcomes[i].moves += one.moves;
    }
  }
}

}  // namespace pinochle
