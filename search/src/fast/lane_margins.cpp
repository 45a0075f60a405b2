#include "fast/lane_margins.hpp"

#include <cmath>
#include <vector>

#include "fast/lane_rollouts.hpp"

namespace pinochle {

void play_to_the_end(const PinochleGame& game, const RolloutOptions& options,
                     std::span<const TracedState> worlds, std::span<const std::uint32_t> luck,
                     std::span<FinalMargin> margins, const Poll& poll) {
  std::vector<Outcome> outcomes(worlds.size());
  std::array<std::vector<RolloutStart>, kSuits> by_trump;
  for (std::size_t row = 0; row < worlds.size(); ++row) {
    const State& state = worlds[row].state;
    if (!state.is_over())
      by_trump[options.uses_chance() ? 0 : static_cast<int>(state.table.trump)].push_back(
          {&state, worlds[row].gone, luck[row], &outcomes[row]});
  }
  for (int trump = 0; trump < kSuits; ++trump) {
    if (!by_trump[trump].empty())
      roll_out_in_lanes(Rollouts(game, static_cast<Suit>(trump), options, poll), by_trump[trump]);
  }
  for (std::size_t row = 0; row < worlds.size(); ++row) {
    const Table& table = worlds[row].state.table;
    margins[row] = {table.is_over() ? margin_so_far(table, game.rules())
                                    : static_cast<int>(std::lrint(game.shown(outcomes[row].reward))),
                    outcomes[row].moves};
  }
}

}  // namespace pinochle
