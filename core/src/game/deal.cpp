#include "pinochle/deal.hpp"

#include <stdexcept>
#include <string>

#include "pinochle/notation.hpp"

namespace pinochle {
namespace {

void check_range(int value, int low, int high, const char* what) {
  if (value >= low && value <= high) return;
  throw std::invalid_argument(std::string(what) + " must be from " + std::to_string(low) + " to " +
                              std::to_string(high) + ", not " + std::to_string(value));
}

// Rules::parse keeps to these limits, but in C++ the fields can be set to anything.
void check_limits(const Rules& rules) {
  check_range(rules.target, 1, kMaxTarget, "target");
  for (const int points : rules.card_points) check_range(points, 0, kMaxCardPoints, "a card's points");
  for (const int points : rules.set_points) check_range(points, 0, kMaxMeldPoints, "a meld's points");
  for (const int points : {rules.dix, rules.run, rules.marriage, rules.trump_marriage})
    check_range(points, 0, kMaxMeldPoints, "a meld's points");
}

State checked_start(const Deck& deck, const Rules& rules, int dealer, Scores scores) {
  pile_of(deck);
  check_limits(rules);
  check_seat(dealer, "dealer");
  for (const int score : scores) {
    if (score < 0 || score >= rules.target) {
      throw std::invalid_argument("a starting score must be from 0 to " + std::to_string(rules.target - 1) +
                                  ", below the target, not " + std::to_string(score));
    }
  }
  return State::dealt(deck, rules, dealer, scores);
}

}  // namespace

void check_seat(int seat, const char* what) {
  if (seat != 0 && seat != 1) {
    throw std::invalid_argument(std::string(what) + " must be 0 or 1, not " + std::to_string(seat));
  }
}

Deal::Deal(const Deck& deck, const Rules& rules, int dealer, Scores scores)
    : rules_(rules), deck_(deck), start_scores_(scores), state_(checked_start(deck, rules, dealer, scores)) {}

Actions Deal::legal() const { return state_.legal(rules_); }

void Deal::apply(Action action) {
  if (id_of(action) >= kActions)
    throw std::invalid_argument("there is no action " + std::to_string(id_of(action)));
  if (is_over()) throw std::invalid_argument(to_text(action) + " is not legal: the deal is over");
  const int seat = player();
  if ((legal() & bit_of(action)) == 0) {
    throw std::invalid_argument(to_text(action) + " is not legal: player " + std::to_string(seat) +
                                " may choose from " + actions_to_text(legal()));
  }
  const Hand before = state_.hands[seat];
  const Suit trump = state_.table.trump;
  const int trick = state_.table.trick;
  state_.apply(action, rules_);

  Event event{.revealed = {}, .action = action, .player = static_cast<std::uint8_t>(seat)};
  if (is_play(action)) {
    gone_.add(card_of(action));
    event.revealed = {card_of(action).bit() & ~before.face_up.first(), 0};
  } else if (action == Action::kExchange) {
    event.revealed = {dix_of(trump).bit(), 0};
  } else {
    event.revealed = state_.hands[seat].face_up - before.face_up;
    event.denied = faces_denied_by(before, action, trump, rules_.fresh_card);
    if (action != Action::kDix) meld_points_[seat] += points_for_declaring(action, before, trump, rules_);
    if (!is_over() && rules_.leads_to_draw(action)) {
      draws_[seat][trick] = state_.stock.at(2 * trick);
      draws_[seat ^ 1][trick] = state_.stock.at(2 * trick + 1);
    }
  }
  history_.add(event);
}

Takings Deal::takings(int seat) const {
  check_seat(seat, "player");
  const Table& table = state_.table;
  const bool counted = rules_.counting == Counting::kRunning || table.trick == kTricks;
  const int cards = counted ? table.card_points[seat] : 0;
  return {meld_points_[seat], table.scores[seat] - start_scores_[seat] - meld_points_[seat] - cards, cards};
}

View Deal::view(int seat) const {
  check_seat(seat, "player");
  Cards dealt;
  const int first = seat == state_.table.dealer ? kHandSize : 0;
  for (int place = first; place < first + kHandSize; ++place) dealt.add(deck_[place]);
  return {rules_, state_.position(seat, gone_), history_,    start_scores_,
          dealt,  deck_[kUpcardPlace],          draws_[seat]};
}

}  // namespace pinochle
