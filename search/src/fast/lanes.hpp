// State again, for a vector of deals with one trump that are played in lockstep. A lane that stands
// later in its deal waits for the others to catch up. A test holds it to State, action by action.
#pragma once

#include <algorithm>
#include <array>

#include "fast/lane_hand.hpp"
#include "fast/lane_sampler.hpp"
#include "pinochle/state.hpp"

namespace pinochle::simd {

// A policy gives one of the `legal` bits in each lane that has any:
//   Word lead(lanes, trick, legal)
//   Word reply(lanes, trick, legal, beaters)
//   Word declare(lanes, trick, legal, after_exchange)
template <class Word>
class Lanes {
 public:
  static constexpr int kCount = kLanesOf<Word>;

  struct Side {
    LaneHand<Word> hand;
    Word score{};
    Word card_points{};
  };

  // Side 0 is the leader of the trick in play, and its winner once it is won.
  std::array<Side, 2> sides;
  LaneStock<Word> stock{};
  Word upcard{};  // kept apart, as a bit
  Word led{};

  // The options that the lanes know. Any other must be at its default.
  static constexpr bool supports(const Rules& rules) {
    return rules == Rules{.target = rules.target,
                          .card_points = rules.card_points,
                          .dix = rules.dix,
                          .run = rules.run,
                          .marriage = rules.marriage,
                          .trump_marriage = rules.trump_marriage,
                          .set_points = rules.set_points,
                          .fresh_card = rules.fresh_card,
                          .played_dix_scores = rules.played_dix_scores,
                          .must_head = rules.must_head,
                          .counting = rules.counting};
  }

  // All lanes start empty. `common` has the trump and the dealer.
  Lanes(const Rules& rules, const Table& common)
      : rules_(rules), trump_(common.trump), dealer_(common.dealer) {
    const std::array<int, kDeclarations> declared = rules.declaration_points(trump_);
    std::copy(declared.end() - kMelds, declared.end(), meld_points_.begin());
    for (int rank = 0; rank < kRanks; ++rank) {
      const int points = rules.card_points[rank];
      if (points == 0) continue;
      if (tiers_ == 0 || worth_[tiers_ - 1].points != points) worth_[tiers_++].points = points;
      worth_[tiers_ - 1].faces |= word_of(faces_of(static_cast<Rank>(rank)));
    }
  }

  const Rules& rules() const { return rules_; }

  // The state must not be over.
  void load(int lane, const State& state) {
    const Table& table = state.table;
    const int leader = table.leader();
    for (const int side : {0, 1}) {
      const int seat = side ^ leader;
      each_plane(sides[side].hand, state.hands[seat], [lane](Plane<Word>& plane, Cards cards) {
        plane.first[lane] = word_of(cards.first());
        plane.second[lane] = word_of(cards.second());
      });
      sides[side].score[lane] = table.scores[seat];
      sides[side].card_points[lane] = table.card_points[seat];
      for (const int half : {0, 1})
        stock[side][half][lane] = static_cast<int>(state.stock.word(side) >> (30 * half) & 0x3FFFFFFF);
    }
    upcard[lane] = word_of(state.stock.upcard().bit());
    led[lane] = word_of(table.led.bit());
    leader_[lane] = leader;
    clock_[lane] = time_of(table.trick, table.phase);
    first_trick_ = std::min<int>(first_trick_, table.trick);
  }

  // After a playout: the lane at the start of a trick, or at its end. A win on the spot keeps only its
  // scores.
  Table table(int lane) const {
    Table table{
        .trump = trump_, .led = {}, .player = static_cast<std::uint8_t>(leader_[lane]), .dealer = dealer_};
    for (int seat = 0; seat < 2; ++seat) {
      const Side& side = sides[seat ^ table.player];
      table.card_points[seat] = static_cast<std::uint16_t>(side.card_points[lane]);
      table.score(seat, side.score[lane], rules_);
    }
    if (table.is_over()) return table;
    table.trick = static_cast<std::uint8_t>(clock_[lane] / 3);
    if (table.trick == kTricks) table.count_cards(rules_);
    return table;
  }

  // The same with the hands, once the stock is used up.
  State playoff_state(int lane) const {
    State state{.hands = {}, .stock = {}, .table = table(lane)};
    for (const int side : {0, 1}) {
      const Plane<Word>& held = sides[side].hand.held;
      state.hands[side ^ state.table.player].held = Cards(held.first[lane], held.second[lane]);
    }
    return state;
  }

  int moves(int lane) const { return moves_[lane]; }

  // Plays each lane until trick `until` is due, or its deal is over. A call would spill every vector.
  template <class Policy>
  [[gnu::flatten]] void play_out(Policy& policy, int until = kTricks) {
    int trick = first_trick_;
    for (; trick < std::min(until, kStockTricks); ++trick) {
      play_trick<false>(policy, trick);
      declare_and_draw(policy, trick);
    }
    for (; trick < until; ++trick) play_trick<true>(policy, trick);
  }

  Word points_of(Word card) const {
    Word points{};
    for (int tier = 0; tier < tiers_; ++tier)
      points = (card & worth_[tier].faces) == 0 ? points : Word{} + worth_[tier].points;
    return points;
  }

  // The card that the winner (side 0) or the loser of a trick draws.
  Word draw(int side, int trick) const {
    if (side == 1 && trick == kStockTricks - 1) return upcard;
    return (Word{} + 1) << (stock[side][trick / kSlotsPerWord] >> (5 * (trick % kSlotsPerWord)) & 31);
  }

  // The face-down stock of the lanes that stand at `trick`.
  Plane<Word> face_down(int trick) const {
    Plane<Word> cards;
    for (int slot = 2 * trick; slot < Stock::kUpcardSlot; ++slot) cards.add(draw(slot & 1, slot / 2));
    return cards;
  }

 private:
  static constexpr int kStopped = 255;

  struct Tier {
    int faces = 0;
    int points = 0;
  };

  static constexpr int time_of(int trick, Phase phase) { return 3 * trick + static_cast<int>(phase); }

  template <class Theirs, class Visit>
  static void each_plane(LaneHand<Word>& hand, Theirs& other, Visit visit) {
    visit(hand.held, other.held);
    visit(hand.face_up, other.face_up);
    for (int kind = 0; kind < 4; ++kind) visit(hand.served[kind], other.served[kind]);
  }

  // The lanes that act now. Their clocks move on by `step`.
  Word tick(int now, int step) {
    const Word active = clock_ == now;
    clock_ += active & step;
    moves_ -= active;
    return active;
  }

  // Counts points at once. Gives the lanes in which they win the match.
  Word score(Side& side, Word points) {
    side.score += points;
    // A branch, so that the next action need not wait for this score.
    const Word won = (rules_.target - 1 - side.score) >> 31;
    if (!any_lane(won)) [[likely]]
      return Word{};
    clock_ |= won & kStopped;
    return won;
  }

  template <bool InPlayoff>
  Word play(Side& side, Word card) {
    if constexpr (InPlayoff) {
      side.hand.held.remove(card);
      return Word{};
    } else {
      const Word dix = has(card & ~side.hand.face_up.first, dix_of(trump_).id());
      side.hand.give_up(card);
      return score(side, dix & (rules_.played_dix_scores ? rules_.dix : 0));
    }
  }

  template <bool InPlayoff, class Policy>
  void play_trick(Policy& policy, int trick) {
    const int trumps = word_of(faces_of(trump_));
    const Word leading = tick(time_of(trick, Phase::kLead), 1);
    const Word lead = policy.lead(*this, trick, sides[0].hand.held.first & leading) & leading;
    play<InPlayoff>(sides[0], lead);
    led = (led & ~leading) | lead;

    Word replying = tick(time_of(trick, Phase::kReply), InPlayoff ? 2 : 1);
    const Word suit = suits_of(led);
    const Word higher = suit & -(led + led);
    const Word beaters = higher | (trumps & ~suit);
    const Word hand = sides[1].hand.held.first & replying;
    Word legal = hand;
    if constexpr (InPlayoff) {
      const Word heading = higher & (rules_.must_head == MustHead::kAlways ? -1 : trumps);
      for (const Word duty : {hand & trumps, hand & suit, hand & heading}) legal = duty == 0 ? legal : duty;
    }
    const Word reply = policy.reply(*this, trick, legal, beaters) & replying;
    replying &= ~play<InPlayoff>(sides[1], reply);

    swap_sides<InPlayoff>((reply & (beaters & replying)) > 0);
    const Word points =
        replying & (points_of(led) + points_of(reply) + (trick == kTricks - 1 ? kLastTrickPoints : 0));
    sides[0].card_points += points;
    if (rules_.counting == Counting::kRunning) score(sides[0], points);
  }

  template <bool InPlayoff>
  void swap_sides(Word lanes) {
    const auto swap_planes = [lanes](Plane<Word>& a, Plane<Word>& b) {
      swap_where(lanes, a.first, b.first);
      swap_where(lanes, a.second, b.second);
    };
    if constexpr (InPlayoff) {
      swap_planes(sides[0].hand.held, sides[1].hand.held);
    } else {
      each_plane(sides[0].hand, sides[1].hand, swap_planes);
    }
    swap_where(lanes, sides[0].score, sides[1].score);
    swap_where(lanes, sides[0].card_points, sides[1].card_points);
    leader_ ^= lanes & 1;
  }

  template <class Policy>
  void declare_and_draw(Policy& policy, int trick) {
    LaneHand<Word>& hand = sides[0].hand;
    const auto choose_in = [&](Word lanes, bool after_exchange) {
      return policy.declare(*this, trick, hand.declarations(trump_, upcard, rules_.fresh_card) & lanes,
                            after_exchange) &
             lanes;
    };
    const Word active = tick(time_of(trick, Phase::kMeld), 1);
    Word chosen = choose_in(active, false);
    if (any_lane(chosen & 1 << place_of(Action::kExchange))) {
      const Word exchanging = has(chosen, place_of(Action::kExchange));
      const Word dix = exchanging & word_of(dix_of(trump_).bit());
      hand.held.remove(dix);
      hand.held.add(upcard & exchanging);
      hand.face_up.add(upcard & exchanging);
      upcard = (upcard & ~exchanging) | dix;
      const Word again = exchanging & ~score(sides[0], exchanging & rules_.dix);
      moves_ -= again;
      chosen = (chosen & ~exchanging) | choose_in(again, true);
    }
    hand.lay_down(chosen, trump_, rules_.fresh_card);
    score(sides[0], entry_at(meld_points_, chosen >> place_of(Action::kDix)));
    for (const int side : {0, 1}) sides[side].hand.held.add(draw(side, trick) & active);
  }

  Word leader_{};  // side 0's seat
  Word clock_ = Word{} + kStopped;
  Word moves_{};
  const Rules& rules_;
  Suit trump_;
  std::uint8_t dealer_;
  int first_trick_ = kTricks;
  std::array<Tier, kRanks> worth_{};  // ranks of equal points share a tier
  int tiers_ = 0;
  Row meld_points_{};
};

}  // namespace pinochle::simd
