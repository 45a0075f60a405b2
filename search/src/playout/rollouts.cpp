#include "playout/rollouts.hpp"

#include "playout/playout.hpp"
#include "playout/simd/lane_policies.hpp"
#include "solver/endgame.hpp"

namespace pinochle {
namespace {

using Word = simd::Vector<simd::kNativeLanes>;
using NativeLanes = simd::Lanes<Word>;
constexpr std::size_t kLanes = simd::kNativeLanes;

}  // namespace

Rollouts::Rollouts(const PinochleGame& game, Suit trump, const RolloutOptions& options, Poll poll)
    : game_(game), options_(options), poll_(std::move(poll)), greedy_(game.rules(), trump) {}

bool Rollouts::runs_in_lanes() const { return NativeLanes::supports(game_.rules()); }

int Rollouts::play(State& state, Rng& rng, int until) const {
  if (options_.policy == RolloutPolicy::kRandom) return play_out_randomly(state, game_.rules(), rng, until);
  return play_out_greedily(state, game_.rules(), greedy_, until);
}

float Rollouts::played_out(const Table& table) const {
  const bool counted = table.trick == kTricks && game_.rules().counting != Counting::kRunning;
  if (options_.doubt == 0 || !counted) return game_.reward(table);
  return game_.reward(table.scores[0], table.scores[1], table.dealer, options_.doubt);
}

float Rollouts::finish(const State& state, float guess) {
  if (state.is_over()) return played_out(state.table);
  if (poll_) poll_();
  return game_.reward(solved_table(thread_solver(game_.rules()), state, game_.rules(), guess));
}

Outcome Rollouts::operator()(State& state, Rng& rng) {
  const int moves = play(state, rng, options_.solve ? kStockTricks : kTricks);
  return {finish(state), moves};
}

void Rollouts::operator()(std::span<State> states, std::span<Outcome> outcomes, Rng& rng) {
  if (states.size() == 1 && options_.repeats == 1) {
    outcomes.front() = (*this)(states.front(), rng);
  } else if (runs_in_lanes()) {
    play_in_lanes(states, outcomes, rng);
  } else {
    for (std::size_t i = 0; i < states.size(); ++i) {
      outcomes[i] = {};
      for (int repeat = 0; repeat < options_.repeats; ++repeat) {
        State played = states[i];
        const Outcome outcome = (*this)(played, rng);
        outcomes[i].reward += outcome.reward / static_cast<float>(options_.repeats);
        outcomes[i].moves += outcome.moves;
      }
    }
  }
}

template <class Lanes, class Seeds>
void Rollouts::run(Lanes& lanes, std::optional<Action> opening, Seeds seeds, std::span<Outcome> outcomes) {
  const auto play_with = [&](auto policy) {
    simd::Opening<Word, decltype(policy)> opened(opening, policy);
    lanes.play_out(opened, options_.solve ? kStockTricks : kTricks);
  };
  if (options_.policy == RolloutPolicy::kRandom) {
    play_with(simd::RandomPolicy<Word>(seeds));
  } else {
    play_with(simd::GreedyPolicy<Word>(greedy_));
  }
  for (int lane = 0; lane < static_cast<int>(outcomes.size()); ++lane) {
    if (lanes.moves(lane) == 0) continue;  // an empty lane
    outcomes[lane] = {options_.solve ? finish(lanes.playoff_state(lane)) : played_out(lanes.table(lane)),
                      lanes.moves(lane)};
  }
}

void Rollouts::play_in_lanes(std::span<const State> states, std::span<Outcome> outcomes, Rng& rng) {
  const auto has_nothing_to_play = [this](const State& state) {
    return state.is_over() || (options_.solve && state.table.in_playoff());
  };
  const std::uint64_t luck = rng.next();
  for (std::size_t first = 0; first < states.size(); first += kLanes) {
    const std::size_t count = std::min(kLanes, states.size() - first);
    NativeLanes lanes(game_.rules(), states.front().table);
    for (std::size_t lane = 0; lane < count; ++lane) {
      if (!has_nothing_to_play(states[first + lane]))
        lanes.load(static_cast<int>(lane), states[first + lane]);
    }
    std::array<Outcome, kLanes> sums{};
    for (int repeat = 0; repeat < options_.repeats; ++repeat) {
      NativeLanes played = lanes;
      std::array<Outcome, kLanes> ends{};
      const Word seeds = simd::lane_seeds<Word>(derive_seed(luck, repeat), first);
      run(played, std::nullopt, seeds, std::span(ends).first(count));
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        sums[lane] = {sums[lane].reward + ends[lane].reward / static_cast<float>(options_.repeats),
                      sums[lane].moves + ends[lane].moves};
      }
    }
    std::copy_n(sums.begin(), count, &outcomes[first]);
  }
  for (std::size_t i = 0; i < states.size(); ++i) {
    if (has_nothing_to_play(states[i])) outcomes[i] = {finish(states[i]), 0};
  }
}

struct LaneWorlds::Groups {
  NativeLanes known;
  std::vector<NativeLanes> dealt;
};

LaneWorlds::LaneWorlds(const Position& position, Rollouts& rollouts)
    : sampler_(position),
      rollouts_(rollouts),
      groups_(new Groups{NativeLanes(rollouts.game_.rules(), position.table), {}}) {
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
  for (std::size_t first = 0; first < outcomes.size(); first += kLanes) {
    NativeLanes lanes = groups_->dealt[first / kLanes];
    rollouts_.run(lanes, action_with_id(action), simd::lane_seeds<Word>(luck, first),
                  outcomes.subspan(first, std::min(kLanes, outcomes.size() - first)));
  }
}

}  // namespace pinochle
