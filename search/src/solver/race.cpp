#include "solver/race.hpp"

#include <cstdint>
#include <limits>
#include <unordered_map>
#include <utility>

#include "solver/endgame.hpp"
#include "solver/moves.hpp"

namespace pinochle {
namespace {

// In the solver's half points.
struct Needs {
  int leader = 0;
  int other = 0;
};

struct Course {
  Needs needs;
  int last_trick = solver::kLastTrickScore;
};

class Race {
 public:
  Race(const Rules& rules, int last_trick) : rules_(rules), last_trick_(last_trick) {}

  // Whether this card wins for its player.
  bool wins(const Playoff& playoff, Card card, Needs needs) {
    const Playoff next = solver::after(playoff, card);
    if (!playoff.led) return !can_win(next, needs);
    const bool taken = solver::takes_lead(playoff, card);
    if (taken) std::swap(needs.leader, needs.other);
    needs.leader -= solver::trick_score(*playoff.led, card, rules_);
    if (next.other.empty()) needs.leader -= last_trick_;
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
  int last_trick_;
  std::unordered_map<Hands, Known, Hash> known_;
};

std::optional<Course> running_course(const Table& table, int left, const Rules& rules) {
  const int leader = rules.target - table.scores[table.leader()];
  const int other = rules.target - table.scores[table.leader() ^ 1];
  if (leader + other > left) return {};
  return Course{{solver::kScorePerPoint * leader, solver::kScorePerPoint * other}};
}

// The higher total is a race too, for the points that put the leader ahead. Those that only draw level are
// enough with the last trick, so that is made worth the gap between the two.
std::optional<Course> course_to_the_count(const Table& table, int left, const Rules& rules) {
  const auto total = [&](int seat, int taken) {
    return table.scores[seat] + rules.counted(table.card_points[seat] + taken);
  };
  int level = 0;
  int ahead = 0;
  for (int taken = 0; taken <= left; ++taken) {
    const int own = total(table.leader(), taken);
    const int other = total(table.leader() ^ 1, left - taken);
    if (std::max(own, other) < rules.target) return {};
    level += own < other ? 1 : 0;
    ahead += own <= other ? 1 : 0;
  }
  const int gap = ahead - level;
  return Course{{solver::kScorePerPoint * ahead, solver::kScorePerPoint * (left + gap - ahead + 1)},
                solver::kScorePerPoint * (kLastTrickPoints + gap)};
}

}  // namespace

std::optional<Faces> winning_cards(const State& state, const Rules& rules) {
  const Playoff playoff = playoff_of(state);
  const int left = solver::points_left(playoff, rules);
  const std::optional<Course> course =
      (rules.counting == Counting::kRunning ? running_course : course_to_the_count)(state.table, left, rules);
  if (!course) return {};
  const Needs needs = course->needs;
  Race race(rules, course->last_trick);
  Faces cards = 0;
  for (const int card : BitsOf(solver::legal_cards(playoff, rules.must_head))) {
    if (race.wins(playoff, Card(card), needs)) cards |= Card(card).bit();
  }
  return cards;
}

}  // namespace pinochle
