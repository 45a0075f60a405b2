#include "fast/lane_margins.hpp"

#include <cmath>
#include <vector>

#include "fast/lane_policies.hpp"
#include "fast/lane_search.hpp"
#include "fast/plain_lanes.hpp"

namespace pinochle {
namespace {

using Word = simd::Vector<simd::kNativeLanes>;

// The rows of some worlds that are not over.
struct Waiting {
  std::span<const TracedState> worlds;
  std::span<const std::uint32_t> luck;
  std::span<FinalMargin> margins;
  std::span<const std::size_t> rows;

  int size() const { return static_cast<int>(rows.size()); }
  Waiting part(int first, int most) const {
    return {worlds, luck, margins, rows.subspan(first, std::min(most, size() - first))};
  }
};

struct RandomLanes {
  simd::PlainLanes<Word> lanes;
  simd::HashedLuck<Word> luck = {};
  int latest = 0;  // the last trick in which a lane starts

  template <int Usual>
  Word choose(Word legal, int trick, int turn, Word /*seats*/) const {
    if constexpr (Usual == 1) return legal;
    return simd::pick_among<Usual>(legal, [&](Word count) { return luck.roll(count, trick, turn); });
  }

  [[gnu::flatten]] void play_stock() {
    int trick = lanes.first_trick();
    for (; trick < std::min(latest + 1, kStockTricks); ++trick) lanes.play_stock_trick<true>(*this, trick);
    for (; trick < kStockTricks; ++trick) lanes.play_stock_trick<false>(*this, trick);
    for (; trick <= latest; ++trick) lanes.play_playoff_trick<true, kHandSize>(*this, trick);
  }
};

// A playoff trick mostly waits for the last one, so the vectors take turns.
template <int Most>
[[gnu::flatten]] void finish_in_turns(std::span<RandomLanes> groups, int from, int until) {
  for (int trick = from; trick < until; ++trick) {
    for (RandomLanes& group : groups) {
      if (trick > group.latest) group.lanes.play_playoff_trick<false, Most>(group, trick);
    }
  }
}

void play_plainly(const Rules& rules, const Waiting& all) {
  constexpr int kLanes = simd::kNativeLanes;
  constexpr int kGroups = 4;
  const RandomLanes empty = {simd::PlainLanes<Word>(rules)};
  std::array<RandomLanes, kGroups> groups = {empty, empty, empty, empty};
  for (int first = 0; first < all.size(); first += kGroups * kLanes) {
    const Waiting some = all.part(first, kGroups * kLanes);
    const std::span used = std::span(groups).first((some.size() + kLanes - 1) / kLanes);
    std::ranges::fill(used, empty);
    for (int i = 0; i < some.size(); ++i) {
      const TracedState& world = some.worlds[some.rows[i]];
      RandomLanes& group = used[i / kLanes];
      group.lanes.load(i % kLanes, world.state, world.gone);
      group.luck.seeds[i % kLanes] = static_cast<int>(some.luck[some.rows[i]]);
      group.latest = std::max<int>(group.latest, world.state.table.trick);
    }
    for (RandomLanes& group : used) group.play_stock();
    finish_in_turns<kHandSize>(used, kStockTricks, kTricks - 4);
    finish_in_turns<4>(used, kTricks - 4, kTricks - 1);
    finish_in_turns<1>(used, kTricks - 1, kTricks);
    for (int i = 0; const RandomLanes& group : used) {
      const Word points = group.lanes.margins();
      const Word moves = group.lanes.moves();
      for (int lane = 0; lane < kLanes && i < some.size(); ++lane)
        some.margins[some.rows[i++]] = {points[lane], moves[lane]};
    }
  }
}

int points_of(const Rollouts& rollouts, float reward) {
  return static_cast<int>(std::lrint(rollouts.game().shown(reward)));
}

// At most a vector of worlds, with one trump.
void play_together(const Rollouts& rollouts, const Waiting& some) {
  const RolloutOptions& options = rollouts.options();
  simd::Lanes<Word> lanes(rollouts.game().rules(), some.worlds[some.rows[0]].state.table);
  Word seeds{};
  for (int lane = 0; lane < some.size(); ++lane) {
    lanes.load(lane, some.worlds[some.rows[lane]].state);
    seeds[lane] = static_cast<int>(some.luck[some.rows[lane]]);
  }
  const auto play = [&](auto policy) { lanes.play_out(policy, options.solve ? kStockTricks : kTricks); };
  options.uses_chance() ? play(simd::RandomPolicy<Word>(seeds))
                        : play(simd::GreedyPolicy<Word>(rollouts.greedy()));
  for (int lane = 0; lane < some.size(); ++lane) {
    const float reward =
        options.solve ? rollouts.finish(lanes.playoff_state(lane)) : rollouts.played_out(lanes.table(lane));
    some.margins[some.rows[lane]] = {points_of(rollouts, reward), lanes.moves(lane)};
  }
}

}  // namespace

void play_to_the_end(const PinochleGame& game, const RolloutOptions& options,
                     std::span<const TracedState> worlds, std::span<const std::uint32_t> luck,
                     std::span<FinalMargin> margins, const Poll& poll) {
  std::vector<std::size_t> rows;
  rows.reserve(worlds.size());
  for (std::size_t row = 0; row < worlds.size(); ++row) {
    const Table& table = worlds[row].state.table;
    if (table.is_over()) {
      margins[row] = {margin_so_far(table, game.rules())};
    } else {
      rows.push_back(row);
    }
  }
  if (options.uses_chance() && !options.solve && lanes_can_search(game))
    return play_plainly(game.rules(), {worlds, luck, margins, rows});

  for (std::span<std::size_t> left = rows; !left.empty();) {
    const Suit trump = worlds[left.front()].state.table.trump;
    const Rollouts rollouts(game, trump, options, poll);
    const auto own = left.first(left.size() - std::ranges::partition(left, [&](std::size_t row) {
                                                return worlds[row].state.table.trump == trump;
                                              }).size());
    left = left.subspan(own.size());
    const auto alone =
        std::ranges::partition(own, [&, fits = simd::Lanes<Word>::supports(game.rules())](std::size_t row) {
          return fits && !(options.solve && worlds[row].state.table.in_playoff());
        });
    const Waiting together = {worlds, luck, margins, own.first(own.size() - alone.size())};
    for (int first = 0; first < together.size(); first += simd::kNativeLanes)
      play_together(rollouts, together.part(first, simd::kNativeLanes));
    for (const std::size_t row : alone) {
      State state = worlds[row].state;
      Rng rng(luck[row]);
      const Outcome outcome = rollouts(state, rng);
      margins[row] = {points_of(rollouts, outcome.reward), outcome.moves};
    }
  }
}

}  // namespace pinochle
