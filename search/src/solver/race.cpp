#include "solver/race.hpp"

#include <cassert>
#include <cstdint>
#include <limits>
#include <unordered_map>
#include <utility>

#include "solver/moves.hpp"

namespace pinochle {
namespace {

// In the solver's half points.
struct Needs {
  int leader = 0;
  int other = 0;
};

class Race {
 public:
  explicit Race(const Rules& rules) : rules_(rules) {}

  // Whether this card wins for its player.
  bool wins(const Playoff& playoff, Card card, Needs needs) {
    const Playoff next = solver::after(playoff, card);
    if (!playoff.led) return !can_win(next, needs);
    const bool taken = solver::takes_lead(playoff, card);
    if (taken) std::swap(needs.leader, needs.other);
    needs.leader -= solver::trick_score(*playoff.led, card, rules_);
    if (next.other.empty()) needs.leader -= solver::kLastTrickScore;
    return leader_wins(next, needs) == taken;
  }

 private:
  using Hands = std::pair<std::uint64_t, std::uint64_t>;
  struct Hash {
    std::size_t operator()(Hands hands) const { return hands.first * 0x9E3779B97F4A7C15 + hands.second; }
  };
  // The hands fix the sum of both needs, so the less the leader needs, the better.
  struct Known {
    int wins_up_to = 0;
    int loses_from = std::numeric_limits<int>::max();
  };

  bool can_win(const Playoff& playoff, Needs needs) {
    for (const int card : BitsOf(solver::legal_cards(playoff, rules_.must_head))) {
      if (wins(playoff, Card(card), needs)) return true;
    }
    return false;
  }

  bool leader_wins(const Playoff& playoff, Needs needs) {
    if (needs.leader <= 0 || needs.other <= 0) return needs.leader <= 0;
    Known& known = known_[{playoff.leader.bits(), playoff.other.bits()}];
    if (needs.leader > known.wins_up_to && needs.leader < known.loses_from) {
      (can_win(playoff, needs) ? known.wins_up_to : known.loses_from) = needs.leader;
    }
    return needs.leader <= known.wins_up_to;
  }

  const Rules& rules_;
  std::unordered_map<Hands, Known, Hash> known_;
};

}  // namespace

Faces winning_cards(const Playoff& playoff, const Rules& rules, int leader_needs, int other_needs) {
  const int left = solver::points_left(playoff, rules);
  assert(leader_needs + other_needs <= left);
  // The higher total is a race too: for more than half of what is left, after making up the difference.
  const int ahead = other_needs - leader_needs;
  const Needs needs = rules.counting == Counting::kRunning
                          ? Needs{solver::kScorePerPoint * leader_needs, solver::kScorePerPoint * other_needs}
                          : Needs{left - ahead + 1, left + ahead + 1};
  Race race(rules);
  Faces cards = 0;
  for (const int card : BitsOf(solver::legal_cards(playoff, rules.must_head))) {
    if (race.wins(playoff, Card(card), needs)) cards |= Card(card).bit();
  }
  return cards;
}

}  // namespace pinochle
