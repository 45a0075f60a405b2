#include "forgotten.hpp"

#include <algorithm>
#include <climits>
#include <cstdlib>

#include "card_points.hpp"

namespace pinochle {
namespace {

Cards any_of(Cards pile, int count, Rng& rng) {
  Cards left = pile;
  for (int i = 0; i < count; ++i) left.remove(Card(rng.pick(left.bits()) % 32));
  return pile - left;
}

// Shares out the points of the finished tricks. Returns by how many points that misses what was given.
int share_card_points(Position& position, const Rules& rules, int won_given) {
  Table& table = position.table;
  const int seat = position.seat;
  const int total =
      rules.points(position.gone) - (table.phase == Phase::kReply ? rules.points(table.led) : 0);
  const bool running = rules.counting == Counting::kRunning;
  const std::array most =
      running ? std::array<int, 2>{table.scores[seat], table.scores[seat ^ 1]} : std::array{total, total};
  const int mine = won_given > 0 ? table.card_points[seat] : likely_card_points(position, rules, most);
  const int theirs = won_given == 2 ? table.card_points[seat ^ 1] : std::max(total - mine, 0);
  table.card_points[seat] = static_cast<std::uint16_t>(mine);
  table.card_points[seat ^ 1] = static_cast<std::uint16_t>(theirs);
  const int uncounted = std::max(mine - table.scores[seat], 0) + std::max(theirs - table.scores[seat ^ 1], 0);
  return std::abs(total - mine - theirs) + (running ? uncounted : 0);
}

}  // namespace

std::optional<View> guessed_afresh(const View& view, std::uint64_t seed) {
  // Points that hardly any guess fits are reached by swapping cards, which is only roughly even.
  constexpr int kMostDraws = 2000;
  constexpr int kMostSwaps = 4000;
  const auto& [old_guess, among, won_given] = view.forgotten;
  Rng rng(seed);
  Cards best;
  int least = INT_MAX;
  for (int tries = 0; tries < kMostDraws + kMostSwaps; ++tries) {
    const Cards kept = tries < kMostDraws ? Cards() : any_of(best, std::max(best.size() - 2, 0), rng);
    const Cards guess = kept + any_of(among - kept, old_guess.size() - kept.size(), rng);
    Position position = view.position;
    position.gone = position.gone - old_guess + guess;
    if (position.table.in_playoff())
      position.other.held = position.other.held - (among - old_guess) + (among - guess);
    const int missed = share_card_points(position, view.rules, won_given);
    if (missed == 0) {
      View guessed = View::typed(position, view.rules);
      guessed.forgotten = {guess, among, won_given};
      return guessed;
    }
    if (missed <= least) best = guess;
    least = std::min(least, missed);
  }
  return {};
}

View View::guessed(std::uint64_t seed) const {
  if (!forgets()) return *this;
  View view = guessed_afresh(*this, seed).value_or(*this);
  view.forgotten = {};
  return view;
}

}  // namespace pinochle
