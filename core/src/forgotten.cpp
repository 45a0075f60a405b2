#include "forgotten.hpp"

namespace pinochle {
namespace {

// Shares out the points of the finished tricks. Returns whether that fits what was given.
bool share_card_points(Position& position, const Rules& rules, int won_given) {
  Table& table = position.table;
  const int total =
      rules.points(position.gone) - (table.phase == Phase::kReply ? rules.points(table.led) : 0);
  const int mine = won_given > 0 ? table.card_points[position.seat] : total / 2;
  if (mine > total || (won_given == 2 && total - mine != table.card_points[position.seat ^ 1])) return false;
  table.card_points[position.seat] = static_cast<std::uint16_t>(mine);
  table.card_points[position.seat ^ 1] = static_cast<std::uint16_t>(total - mine);
  return rules.counting != Counting::kRunning ||
         (table.card_points[0] <= table.scores[0] && table.card_points[1] <= table.scores[1]);
}

}  // namespace

std::optional<View> guessed_afresh(const View& view, std::uint64_t seed) {
  constexpr int kMostTries = 20'000;
  const auto& [old_guess, among, won_given] = view.forgotten;
  Rng rng(seed);
  for (int tries = 0; tries < kMostTries; ++tries) {
    Cards left = among;
    for (int i = 0; i < old_guess.size(); ++i) left.remove(Card(rng.pick(left.bits()) % 32));
    Position position = view.position;
    position.gone = position.gone - old_guess + (among - left);
    if (position.table.in_playoff()) position.other.held = position.other.held - (among - old_guess) + left;
    if (!share_card_points(position, view.rules, won_given)) continue;
    View guessed = View::typed(position, view.rules);
    guessed.forgotten = {among - left, among, won_given};
    return guessed;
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
