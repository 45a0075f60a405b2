#include "networks/meld_correction.hpp"

#include <algorithm>
#include <cmath>

#include "networks/choice.hpp"
#include "pinochle/search/game.hpp"

namespace pinochle {
namespace {

// The chances here are round figures, not fitted ones.
constexpr float kTakesTrick = 0.5F;
constexpr float kLosesPerHigherCard = 0.06F;
// A meld that waits may be broken up, or lose its turn to another.
constexpr float kOutlastsWaiting = 0.9F;
// A policy understates what a poor card loses, so the full difference would overrule it too often. Of 0.15,
// 0.4 and 1, this did best under five sets of house rules.
constexpr float kWeightForCards = 0.4F;

// With so many tricks still to win, and this chance of declaring before them.
float chance_to_declare(int tricks, float at_once) {
  const float later = kOutlastsWaiting * (1 - std::pow(1 - kTakesTrick, static_cast<float>(tricks)));
  return std::lerp(later, 1.0F, at_once);
}

float chance_to_declare(const Table& table, int seat) {
  const float at_once = table.phase != Phase::kMeld ? kTakesTrick : seat == table.player ? 1 : 0;
  return chance_to_declare(kStockTricks - 1 - table.trick, at_once);
}

float chance_to_take(Card card, const Position& position) {
  const Table& table = position.table;
  if (table.phase == Phase::kReply) return (beaters(table.led, table.trumps()) & card.bit()) != 0 ? 1 : 0;
  const Cards higher =
      (position.unseen() + position.other.held) & Cards::both_of(beaters(card, table.trumps()));
  return std::max(1 - kLosesPerHigherCard * static_cast<float>(higher.size()), 0.0F);
}

// That these cards all come, if each unseen one does with the chance `each`.
float chance_to_draw(Cards missing, Cards unseen, float each) {
  if (!missing.without(unseen).empty()) return 0;
  float chance = 1;
  for (const int id : BitsOf(missing.any())) {
    const bool either_will_do = unseen.count(Card(id)) > missing.count(Card(id));
    chance *= missing.count(Card(id)) == 2 ? each * each : either_will_do ? each * (2 - each) : each;
  }
  return chance;
}

// What both copies of a meld's cards score: as two singles, or as the double if there is one and it is more.
int points_for_both(Action meld, Suit trump, const Rules& rules) {
  constexpr int kSets = id_of(Action::kDoubleAces) - id_of(Action::kAces);
  const int doubled = meld >= Action::kAces ? rules.points(action_with_id(id_of(meld) + kSets), trump) : 0;
  return std::max(2 * rules.points(meld, trump), doubled);
}

}  // namespace

Rules with_meld_points(Rules rules, const Rules& from) {
  for (int Rules::* points : {&Rules::dix, &Rules::run, &Rules::marriage, &Rules::trump_marriage})
    rules.*points = from.*points;
  rules.set_points = from.set_points;
  return rules;
}

MeldCorrection::MeldCorrection(const Rules& trained, const Rules& played)
    : trained_(with_meld_points(played, trained)), played_(played), differ_(trained_ != played) {}

float MeldCorrection::expected(const Hand& hand, const Hopes& hopes) const {
  // A meld that has yet to be drawn has fewer tricks left.
  const float declares_drawn = chance_to_declare((hopes.draws + 1) / 2 + (hopes.concealed > 0 ? 1 : 0), 0);
  const float each = static_cast<float>(hopes.draws + hopes.concealed) /
                     static_cast<float>(std::max(hopes.unseen.size(), 1));
  const auto chance = [&](const MeldShape& shape, Faces seconds) {
    const Cards missing = Cards(shape.faces, seconds) - hand.free_in(shape.kind).stacked();
    return missing.empty() ? hopes.declares : declares_drawn * chance_to_draw(missing, hopes.unseen, each);
  };
  float points = 0;
  for (int id = id_of(Action::kDix); id < id_of(Action::kDoubleAces); ++id) {
    const Action meld = action_with_id(id);
    const MeldShape& shape = shape_of(meld, hopes.trump);
    const int first = played_.points(meld, hopes.trump) - trained_.points(meld, hopes.trump);
    const int second =
        points_for_both(meld, hopes.trump, played_) - points_for_both(meld, hopes.trump, trained_) - first;
    if (first != 0) points += static_cast<float>(first) * chance(shape, 0);
    if (second != 0) points += static_cast<float>(second) * chance(shape, shape.faces);
  }
  return points;
}

float MeldCorrection::gain_of(Action action, const Position& position) const {
  const Table& table = position.table;
  const int later = kStockTricks - 1 - table.trick;
  Hand hand = position.own;
  float at_once = 0;
  int scored = 0;
  if (is_play(action)) {
    const Card card = card_of(action);
    scored = points_for_playing(card, hand, table.trump, played_) -
             points_for_playing(card, hand, table.trump, trained_);
    at_once = chance_to_take(card, position);
    hand.give_up(card);
  } else {
    scored = points_for_declaring(action, hand, table.trump, played_) -
             points_for_declaring(action, hand, table.trump, trained_);
    at_once = played_.leads_to_draw(action) ? 0 : 1;
    action == Action::kExchange ? hand.exchange(dix_of(table.trump), position.upcard)
                                : lay_down(hand, action, table.trump, played_.fresh_card);
  }
  return static_cast<float>(scored) +
         expected(hand, {position.unseen(), table.trump, later, chance_to_declare(later, at_once)});
}

void MeldCorrection::add_to(std::span<const Moment> moments, float points_per_logit,
                            std::span<Logits> logits) const {
  for (std::size_t i = 0; differ_ && i < moments.size(); ++i) {
    const Position& position = moments[i].position;
    const Actions legal = position.legal(played_);
    const float floor = logits[i][id_of(likeliest(logits[i], legal))] + kWorstGain / points_per_logit;
    std::array<float, kActions> gains{};
    for (const int id : BitsOf(legal)) gains[id] = gain_of(action_with_id(id), position);
    const float usual = gains[id_of(likeliest(logits[i], legal))];
    for (const int id : BitsOf(legal)) {
      const float gain = (id < kFaces ? kWeightForCards : 1) * (gains[id] - usual) / points_per_logit;
      // The floor is for actions that score, as the network has no reason to misjudge a card.
      logits[i][id] =
          (gain > 0 && id > id_of(Action::kPass) ? std::max(logits[i][id], floor) : logits[i][id]) + gain;
    }
  }
}

void MeldCorrection::add_to(std::span<const TracedState> worlds, std::span<float> margins) const {
  for (std::size_t i = 0; differ_ && i < worlds.size(); ++i) {
    const State& state = worlds[i].state;
    const Table& table = state.table;
    if (table.is_over() || table.in_playoff()) continue;
    const int later = kStockTricks - 1 - table.trick;
    const Cards face_down = state.stock.left_at(table.trick) - Cards(state.stock.upcard().bit(), 0);
    for (const int seat : {0, 1})
      margins[i] += reward_for(
          seat, expected(state.hands[seat], {face_down, table.trump, later, chance_to_declare(table, seat)}));
  }
}

float MeldCorrection::margin(const Position& position) const {
  if (!differ_) return 0;
  const Table& table = position.table;
  const int later = kStockTricks - 1 - table.trick;
  const Cards unseen = position.unseen();
  const int concealed = unseen.size() - position.face_down_stock();
  return expected(position.own, {unseen, table.trump, later, chance_to_declare(table, position.seat)}) -
         expected(position.other,
                  {unseen, table.trump, later, chance_to_declare(table, position.seat ^ 1), concealed});
}

}  // namespace pinochle
