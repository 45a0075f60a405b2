#include "pinochle/search/solver.hpp"

#include <algorithm>
#include <cassert>
#include <limits>
#include <numeric>

#include "solver/moves.hpp"
#include "solver/search.hpp"

namespace pinochle {

using solver::kScorePerPoint;

// Turns questions about real cards into the search's tests, which know only layouts and whole tricks.
class Solver::Impl {
 public:
  explicit Impl(const Rules& rules, std::uint64_t earlier_positions = 0)
      : rules_(rules), search_(rules), earlier_positions_(earlier_positions) {
    for (const int points : rules.card_points) grain_ = std::gcd(grain_, points);
  }

  const Rules& rules() const { return rules_; }
  std::uint64_t positions() const { return earlier_positions_ + search_.positions(); }
  Faces legal_cards(const Playoff& playoff) const { return solver::legal_cards(playoff, rules_.must_head); }

  // Closes in from the guess, one test at a time: MTD(f) (Plaat, Schaeffer, Pijls and de Bruin 1996).
  int points(const Playoff& playoff, int guess) {
    if (playoff.other.empty()) return 0;
    int lower = 0;
    int upper = at_stake(playoff);
    while (lower < upper) {
      const int need = std::clamp(guess / grain_ * grain_, lower + grain_, upper);
      guess = test(playoff, kScorePerPoint * need) / kScorePerPoint;
      (guess >= need ? lower : upper) = guess;
    }
    return lower;
  }

  int estimate(Playoff playoff) {
    if (playoff.led) playoff.leader.add(*playoff.led);
    const auto [lower, upper] =
        search_.bounds(search_.position(playoff.leader, playoff.other, playoff.trump));
    return (lower + upper) / (2 * kScorePerPoint);
  }

  int points_after(const Playoff& playoff, Card card, int guess) {
    const Playoff next = solver::after(playoff, card);
    if (!playoff.led) return points(next, guess);
    const int trick = rules_.points(*playoff.led) + rules_.points(card);
    const bool lost = solver::takes_lead(playoff, card);
    if (next.other.empty()) return lost ? 0 : trick + kLastTrickPoints;
    const int rest = at_stake(next);
    return lost ? rest - points(next, rest - guess) : trick + points(next, guess - trick);
  }

  // The first card that keeps the playoff's value, which is `value`.
  Card keeping(const Playoff& playoff, int value) {
    Faces cards = legal_cards(playoff);
    assert(cards != 0);
    for (; !std::has_single_bit(cards); cards &= cards - 1) {
      const Card card(std::countr_zero(cards));
      const int need = kScorePerPoint * (playoff.led ? value + grain_ : value);
      if ((test_after(playoff, card, need) >= need) != playoff.led.has_value()) break;
    }
    return Card(std::countr_zero(cards));
  }

  // A lower bound of at least `need` on the leader's score, or an upper bound below it.
  int test(const Playoff& playoff, int need) {
    if (!playoff.led)
      return search_.test(search_.position(playoff.leader, playoff.other, playoff.trump), need);
    int worst = std::numeric_limits<int>::max();
    for (const int reply : BitsOf(legal_cards(playoff))) {
      worst = std::min(worst, test_after(playoff, Card(reply), need));
      if (worst < need) break;
    }
    return worst;
  }

 private:
  int test_after(const Playoff& playoff, Card card, int need) {
    const Playoff next = solver::after(playoff, card);
    if (!playoff.led) return test(next, need);
    if (solver::takes_lead(playoff, card)) {
      const int rest = kScorePerPoint * at_stake(next) + 1;
      return rest - test(next, rest - need + 1);
    }
    const int trick = solver::trick_score(*playoff.led, card, rules_);
    return trick + test(next, need - trick);
  }

  int at_stake(const Playoff& playoff) const { return solver::points_left(playoff, rules_); }

  Rules rules_;
  solver::Search search_;
  int grain_ = kLastTrickPoints;  // every value is a multiple of this
  std::uint64_t earlier_positions_;
};

Solver::Solver(const Rules& rules) : impl_(std::make_unique<Impl>(rules)) {}
Solver::Solver(Solver&& other) noexcept = default;
Solver& Solver::operator=(Solver&& other) noexcept = default;
Solver::~Solver() = default;

void Solver::set_rules(const Rules& rules) {
  if (rules.card_points == impl_->rules().card_points && rules.must_head == impl_->rules().must_head) return;
  impl_ = std::make_unique<Impl>(rules, positions());
}

int Solver::points(const Playoff& playoff) { return points(playoff, impl_->estimate(playoff)); }

int Solver::points(const Playoff& playoff, int guess) { return impl_->points(playoff, guess); }

Solver::Outcome Solver::outcome(const Playoff& playoff) {
  if (playoff.other.empty()) return {};
  const int value = points(playoff);
  const int need = kScorePerPoint * value + 1;
  return {value, impl_->test(playoff, need) >= need};
}

std::array<int, kFaces> Solver::action_points(const Playoff& playoff) {
  std::array<int, kFaces> values{};
  values.fill(-1);
  int guess = impl_->estimate(playoff);
  for (const int card : BitsOf(impl_->legal_cards(playoff))) {
    guess = values[card] = impl_->points_after(playoff, Card(card), guess);
  }
  return values;
}

Card Solver::best(const Playoff& playoff) {
  const Faces cards = impl_->legal_cards(playoff);
  return std::has_single_bit(cards) ? Card(std::countr_zero(cards))
                                    : impl_->keeping(playoff, points(playoff));
}

std::vector<Card> Solver::line(const Playoff& playoff) {
  std::vector<Card> cards;
  for (Playoff rest = playoff; !rest.other.empty(); rest = solver::after(rest, cards.back())) {
    cards.push_back(best(rest));
  }
  return cards;
}

std::uint64_t Solver::positions() const { return impl_->positions(); }

}  // namespace pinochle
