#include "rollouts/greedy.hpp"

#include <algorithm>
#include <bit>
#include <optional>

namespace pinochle {
namespace {

constexpr int tenths(int weight) { return weight * 16 / 10; }
constexpr int chance(int percent) { return percent * 256 / 100; }

Sight<int> sight_of(const Position& position) {
  Sight<int> sight{simd::plane_of(position.own.held),          {},
                   simd::plane_of(position.unseen()),          simd::word_of(position.own.face_up.first()),
                   simd::word_of(position.other.held.first()), simd::word_of(position.upcard.bit())};
  for (int kind = 0; kind < 4; ++kind)
    sight.free[kind] = simd::plane_of(position.own.free_in(static_cast<MeldClass>(kind)));
  return sight;
}

}  // namespace

void GreedyWeights::add_to(Options& options) {
  const auto worth = [&](const char* name, int& weight, const std::string& help) {
    options.add(name, weight, -500, 500, "tenths of a point: " + help);
  };
  const auto share = [&](const char* name, int& weight, int most, const std::string& help) {
    options.add(name, weight, 0, most, "percent: " + help);
  };
  worth("hold_jack", hold_jack, "keeping a jack rather than a nine");
  worth("hold_queen", hold_queen, "keeping a queen");
  worth("hold_king", hold_king, "keeping a king");
  worth("hold_ten", hold_ten, "keeping a ten");
  worth("hold_ace", hold_ace, "keeping an ace");
  worth("hold_trump", hold_trump, "more for any trump");
  worth("hold_trump_rank", hold_trump_rank, "more for each step of a trump's rank");
  worth("hold_dix", hold_dix, "keeping a dix for the exchange, at the first trick");
  share("keep_melds", keep_melds, 300, "how much of a meld's expected points its cards are worth");
  share("draw_hope", draw_hope, 180, "scales the chance of drawing a missing card");
  share("urge", urge, 200, "of the melds in hand that winning a trick is worth");
  share("urge_late", urge_late, 200, "more of them, divided by the stock tricks left");
  worth("tempo", tempo, "winning a stock trick for its own sake");
  share("lead_wins", lead_wins, 100, "chance that the top card of a plain suit wins when led");
  share("trump_lead_wins", trump_lead_wins, 100, "the same for the top trump");
  share("fear_unseen", fear_unseen, 100, "less if a higher card is unseen");
  share("fear_more", fear_more, 100, "less again if several are");
  share("fear_face_up", fear_face_up, 100, "less if the opponent shows one");
  options.add("marriage_until", marriage_until, 0, kStockTricks,
              "last trick at which the trump marriage goes before the run");
  worth("playoff_cash", playoff_cash, "leading a sure winner in the playoff");
  worth("playoff_trump", playoff_trump, "leading a trump in the playoff");
  worth("playoff_force", playoff_force, "a playoff lead that the opponent must trump");
}

Greedy::Greedy(const Rules& rules, Suit trump, const GreedyWeights& weights)
    : rules_(rules),
      trump_(trump),
      trumps_(simd::word_of(faces_of(trump))),
      tempo_(tenths(weights.tempo)),
      fear_unseen_(chance(weights.fear_unseen)),
      fear_more_(chance(weights.fear_more)),
      fear_face_up_(chance(weights.fear_face_up)),
      force_(tenths(weights.playoff_force)),
      dix_points_(rules.dix),
      played_dix_(rules.played_dix_scores ? rules.dix * kPoint : 0),
      run_points_(rules.run),
      marriage_until_(weights.marriage_until) {
  const std::array hold = {
      0, weights.hold_jack, weights.hold_queen, weights.hold_king, weights.hold_ten, weights.hold_ace};
  for (int id = 0; id < kFaces; ++id) {
    const int rank = id % kRanks;
    const bool is_trump = Card(id).suit() == trump;
    points_[id] = rules.points(Card(id)) * kPoint;
    hold_[id] = tenths(hold[rank] + (is_trump ? weights.hold_trump + rank * weights.hold_trump_rank : 0));
    lead_wins_[id] = chance(is_trump ? weights.trump_lead_wins : weights.lead_wins);
    cash_[id] = 2 * points_[id] + tenths(weights.playoff_cash);
    playoff_lead_[id] = (is_trump ? tenths(weights.playoff_trump) : 0) - points_[id] - rank;
  }
  for (int i = 0; i < kDeclarations; ++i) declared_[i] = rules.points(action_with_id(kFaces + i), trump);
  declared_[id_of(Action::kExchange) - kFaces] = kMaxMeldPoints + 1;  // it costs no meld
  if (rules.free_dix) declared_[id_of(Action::kDix) - kFaces] = kMaxMeldPoints;
  for (int i = 0; i < 10; ++i) {
    const Action meld = action_with_id(id_of(Action::kRun) + i);
    const MeldShape& shape = shape_of(meld, trump);
    const int points = rules.points(meld, trump);
    targets_[i] = {static_cast<int>(shape.kind), shape.faces, points,
                   points * kPoint * weights.keep_melds / 100};
  }
  for (int trick = 0; trick < kStockTricks; ++trick) {
    const int draws = kStockTricks - 1 - trick;  // that come in time to be melded
    const int one = chance(weights.draw_hope) * draws / (35 - 2 * trick);
    hope_[trick] = {one, one * (256 - one) / 256};
    urge_[trick] = chance(weights.urge) + chance(weights.urge_late) / (draws + 1);
    hold_dix_[trick] = tenths(weights.hold_dix) * draws / (kStockTricks - 1);
  }
}

Action Greedy::act(const Position& position) const {
  const Table& table = position.table;
  const Actions legal = position.legal(rules_);
  const auto action = [](int bit, int first_id) {
    return action_with_id(first_id + std::countr_zero(static_cast<Faces>(bit)));
  };
  if (table.phase == Phase::kMeld) {
    return action(
        declare(static_cast<int>(legal >> kFaces), table.trick, rules_.target - table.scores[position.seat]),
        kFaces);
  }
  const int cards = static_cast<int>(legal);
  if (table.phase == Phase::kLead) {
    const int other = simd::word_of(position.other.held.first());
    return action(table.in_playoff() ? playoff_lead(cards, other) : lead(sight_of(position), table.trick), 0);
  }
  const int winners = simd::word_of(beaters(table.led, table.trumps()));
  if (table.in_playoff()) return action(playoff_reply(cards, winners), 0);
  return action(reply(sight_of(position), table.trick, winners, rules_.points(table.led)), 0);
}

Action greedy_action(const Position& position, const Rules& rules, const GreedyWeights& weights) {
  struct Latest {
    Rules rules;
    Suit trump;
    GreedyWeights weights;
    Greedy greedy{rules, trump, weights};
  };
  thread_local std::optional<Latest> latest;
  const Suit trump = position.table.trump;
  if (!latest || latest->trump != trump || latest->rules != rules || latest->weights != weights) {
    latest.emplace(Latest{rules, trump, weights});
  }
  return latest->greedy.act(position);
}

}  // namespace pinochle
