#include "fast/lane_rollouts.hpp"

#include <optional>

#include "fast/lane_policies.hpp"

namespace pinochle {
namespace {

using Word = simd::Vector<simd::kNativeLanes>;
using NativeLanes = simd::Lanes<Word>;
constexpr std::size_t kWidth = simd::kNativeLanes;

void play_lanes(const Rollouts& rollouts, NativeLanes& lanes, std::optional<Action> opening, Word seeds,
                std::span<Outcome> outcomes) {
  const auto play_with = [&](auto policy) {
    simd::Opening<Word, decltype(policy)> opened(opening, policy);
    lanes.play_out(opened, rollouts.options().solve ? kStockTricks : kTricks);
  };
  if (rollouts.options().policy == RolloutPolicy::kRandom) {
    play_with(simd::RandomPolicy<Word>(seeds));
  } else {
    play_with(simd::GreedyPolicy<Word>(rollouts.greedy()));
  }
  for (int lane = 0; lane < static_cast<int>(outcomes.size()); ++lane) {
    if (lanes.moves(lane) == 0) continue;  // an empty lane
    outcomes[lane] = {rollouts.options().solve ? rollouts.finish(lanes.playoff_state(lane))
                                               : rollouts.played_out(lanes.table(lane)),
                      lanes.moves(lane)};
  }
}

void play_in_lanes(const Rollouts& rollouts, std::span<const State> states, std::span<Outcome> outcomes,
                   Rng& rng) {
  const auto has_nothing_to_play = [&](const State& state) {
    return state.is_over() || (rollouts.options().solve && state.table.in_playoff());
  };
  const std::uint64_t luck = rng.next();
  for (std::size_t first = 0; first < states.size(); first += kWidth) {
    const std::size_t count = std::min(kWidth, states.size() - first);
    NativeLanes lanes(rollouts.game().rules(), states.front().table);
    for (std::size_t lane = 0; lane < count; ++lane) {
      if (!has_nothing_to_play(states[first + lane]))
        lanes.load(static_cast<int>(lane), states[first + lane]);
    }
    std::array<Outcome, kWidth> sums{};
    for (int repeat = 0; repeat < rollouts.options().repeats; ++repeat) {
      NativeLanes played = lanes;
      std::array<Outcome, kWidth> ends{};
      const Word seeds = simd::lane_seeds<Word>(derive_seed(luck, repeat), first);
      play_lanes(rollouts, played, std::nullopt, seeds, std::span(ends).first(count));
      for (std::size_t lane = 0; lane < kWidth; ++lane) {
        sums[lane] = {sums[lane].reward + ends[lane].reward / static_cast<float>(rollouts.options().repeats),
                      sums[lane].moves + ends[lane].moves};
      }
    }
    std::copy_n(sums.begin(), count, &outcomes[first]);
  }
  for (std::size_t i = 0; i < states.size(); ++i) {
    if (has_nothing_to_play(states[i])) outcomes[i] = {rollouts.finish(states[i]), 0};
  }
}

}  // namespace

bool LaneRollouts::runs_in_lanes() const { return NativeLanes::supports(game().rules()); }

void LaneRollouts::operator()(std::span<State> states, std::span<Outcome> outcomes, Rng& rng) const {
  if (states.size() == 1 && options().repeats == 1) {
    outcomes.front() = (*this)(states.front(), rng);
  } else if (runs_in_lanes()) {
    play_in_lanes(*this, states, outcomes, rng);
  } else {
    for (std::size_t i = 0; i < states.size(); ++i) {
      outcomes[i] = {};
      for (int repeat = 0; repeat < options().repeats; ++repeat) {
        State played = states[i];
        const Outcome outcome = (*this)(played, rng);
        outcomes[i].reward += outcome.reward / static_cast<float>(options().repeats);
        outcomes[i].moves += outcome.moves;
      }
    }
  }
}

struct LaneWorlds::Groups {
  NativeLanes known;
  std::vector<NativeLanes> dealt;
};

LaneWorlds::LaneWorlds(const Position& position, const LaneRollouts& rollouts)
    : sampler_(position),
      rollouts_(rollouts),
      groups_(new Groups{NativeLanes(rollouts.game().rules(), position.table), {}}) {
  for (int lane = 0; lane < NativeLanes::kCount; ++lane) groups_->known.load(lane, sampler_.known());
}

LaneWorlds::~LaneWorlds() = default;

int LaneWorlds::deal(int wanted, Rng& rng) {
  groups_->dealt.clear();
  const std::uint64_t luck = rng.next();
  for (int first = 0; first < wanted; first += NativeLanes::kCount) {
    simd::deal_unseen(groups_->dealt.emplace_back(groups_->known), sampler_,
                      simd::lane_seeds<Word>(luck, first));
  }
  return wanted;
}

void LaneWorlds::play(int action, std::span<Outcome> outcomes, Rng& rng) {
  const std::uint64_t luck = rng.next();
  for (std::size_t first = 0; first < outcomes.size(); first += kWidth) {
    NativeLanes lanes = groups_->dealt[first / kWidth];
    play_lanes(rollouts_, lanes, action_with_id(action), simd::lane_seeds<Word>(luck, first),
               outcomes.subspan(first, std::min(kWidth, outcomes.size() - first)));
  }
}

}  // namespace pinochle
