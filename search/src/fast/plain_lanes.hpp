// Lanes again, for what a search with random rollouts needs under plain rules and without a target: the legal
// actions and the final margin. In return it is quicker, and each lane has a trump of its own. The tests
// of lane_search.hpp hold it to State.
#pragma once

#include <algorithm>
#include <array>

#include "fast/lane_hand.hpp"
#include "fast/lane_sampler.hpp"
#include "pinochle/search/objective.hpp"
#include "pinochle/state.hpp"

namespace pinochle::simd {

// What the melds use up, as a Side has it. The marriage within a run is left out.
inline constexpr auto kMeldUses = [] {
  std::array<Row, 2> uses{};
  for (int meld = 0; meld < kMelds; ++meld) {
    const MeldShape& shape = kMeldShapes[0][kDeclarations - kMelds + meld];
    const Faces queen = shape.faces & Card(Rank::kQueen, Suit::kSpades).bit();
    if (shape.kind == MeldClass::kAround) uses[0][meld] = word_of(shape.faces);
    if (shape.kind == MeldClass::kRunOrDix) uses[0][meld] = word_of(shape.faces << 26);
    if (shape.kind == MeldClass::kMarriage) uses[1][meld] = word_of(shape.faces);
    if (shape.kind == MeldClass::kPinochle) uses[1][meld] = word_of((shape.faces ^ queen) | queen << 4);
  }
  return uses;
}();

// A policy gives one of the `legal` bits in each lane that has any:
//   template <int Usual> Word choose(Word legal, int trick, int turn, Word seats)
// with `Usual` and `turn` as in lane_luck.hpp, and `seats` a mask of the lanes in which player 1 acts.
template <class Word>
class PlainLanes {
 public:
  static constexpr int kCount = kLanesOf<Word>;

  // All lanes start empty.
  explicit PlainLanes(const Rules& rules) : rules_(&rules) {
    const std::array<int, kDeclarations> declared = rules.declaration_points(Suit::kClubs);
    std::copy(declared.end() - kMelds, declared.end(), meld_points_.begin());
    meld_points_[id_of(Action::kMarriageClubs) - id_of(Action::kDix)] = rules.marriage;
  }

  // The state must not be over. Its unseen cards may be left to `deal`.
  void load(int lane, const State& state, Cards gone) {
    const Table& table = state.table;
    const int trump = static_cast<int>(table.trump);
    trumps_[lane] = word_of(table.trumps());
    to_top_[lane] = 26 - kRanks * trump;
    trump_marriage_[lane] = 1 << place_of(marriage_in(table.trump));
    for (const int side : {0, 1}) {
      const Hand& hand = state.hands[side ^ table.leader()];
      const auto [couples, arounds, pinochle, run] = hand.served;
      const Cards queens = pinochle & Cards::both_of(kQueenOfSpades);
      set(sides_[side].held, lane, hand.held.bits());
      set(sides_[side].served[0], lane, arounds.bits() | run.bits() << to_top_[lane]);
      set(sides_[side].served[1], lane,
          couples.bits() | pinochle.without(queens).bits() | queens.bits() << 4);
      for (const int half : {0, 1})
        stock_[side][half][lane] = static_cast<int>(state.stock.word(side) >> (30 * half) & 0x3FFFFFFF);
    }
    upcard_[lane] = word_of(state.stock.upcard().bit());
    led_[lane] = table.phase == Phase::kReply ? word_of(table.led.bit()) : 0;
    leader_[lane] = -table.leader();
    start_[lane] = 3 * table.trick + static_cast<int>(table.phase);
    moves_[lane] = 2 * kTricks + std::max<int>(kStockTricks, table.trick) - start_[lane];
    // As if player 1 took all the cards that are left.
    const int on_table = table.phase == Phase::kReply ? rules_->points(table.led) : 0;
    margin_[lane] = margin_so_far(table, *rules_) - rules_->points(Cards::deck() - gone) - on_table;
    first_trick_ = std::min<int>(first_trick_, table.trick);
  }

  // Into a lane that holds what the sampler knows. `side` is the opponent's, with the leader's as 0.
  void deal(int lane, int side, LaneSampler::Dealt dealt) {
    const auto& [stock, held] = dealt.group;
    for (const int drawer : {0, 1}) {
      for (const int half : {0, 1}) stock_[drawer][half][lane] = stock[drawer][half][dealt.lane];
    }
    sides_[side].held.first[lane] = held.first[dealt.lane];
    sides_[side].held.second[lane] = held.second[dealt.lane];
  }

  int first_trick() const { return first_trick_; }

  // With `Ragged`, a lane that stands later in its deal waits. Without, no lane may.
  template <bool Ragged, class Policy>
  void play_stock_trick(Policy& policy, int trick) {
    const Word led = lead<Ragged, kHandSize>(policy, trick);
    const Word reply =
        policy.template choose<kHandSize>(due<Ragged>(sides_[1].held.first, trick, 1), trick, 1, ~leader_);
    const Word dixes = give_up(sides_[0], led) - give_up(sides_[1], reply);
    dixes_ += for_player_0(dixes);
    const Word played = Ragged ? (led_ | led) & (reply != 0) : led;
    const Word overtaken = take_trick(played, reply, (reply & beaters_of(played)) > 0);
    for (const int word : {0, 1}) swap_where(overtaken, sides_[0].served[word], sides_[1].served[word]);
    if constexpr (Ragged) led_ &= reply == 0;

    Side& winner = sides_[0];
    Word chosen = policy.template choose<4>(due<Ragged>(declarations(), trick, 2), trick, 2, leader_);
    if (any_lane(chosen & 1 << place_of(Action::kExchange))) {
      const Word exchanging = has(chosen, place_of(Action::kExchange));
      const Word dix = exchanging & trumps_ & -trumps_;
      winner.held.remove(dix);
      winner.held.add(upcard_ & exchanging);
      upcard_ = (upcard_ & ~exchanging) | dix;
      margin_ += for_player_0(exchanging & rules_->dix);
      moves_ -= exchanging;
      chosen =
          (chosen & ~exchanging) | policy.template choose<4>(declarations() & exchanging, trick, 3, leader_);
    }
    lay_down(chosen);
    for (const int side : {0, 1}) {
      const Word ids = stock_[side][trick / kSlotsPerWord] >> (5 * (trick % kSlotsPerWord)) & 31;
      const Word drawn = side == 1 && trick == kStockTricks - 1 ? upcard_ : (Word{} + 1) << ids;
      sides_[side].held.add(due<Ragged>(drawn, trick, 2));
    }
  }

  // `Most` is at least the size of a hand.
  template <bool Ragged, int Most, class Policy>
  void play_playoff_trick(Policy& policy, int trick) {
    const Word led = lead<Ragged, Most>(policy, trick);
    const Word played = Ragged ? due<Ragged>(led_ | led, trick, 1) : led;
    const Word hand = due<Ragged>(sides_[1].held.first, trick, 1);
    const Word ace = ace_of(played);
    const Word suit = (ace + ace) - (ace >> 5);
    const Word higher = 2 * (ace - played);
    const Word heading = rules_->must_head == MustHead::kAlways ? hand : hand & trumps_;
    Word legal = hand;
    for (const Word duty : {hand & trumps_, hand & suit, heading & higher}) legal = duty == 0 ? legal : duty;
    const Word reply = policy.template choose<Most>(legal, trick, 1, ~leader_);
    sides_[0].held.remove(led);
    sides_[1].held.remove(reply);
    take_trick(played, reply, (reply & (higher | (trumps_ & ~suit))) > 0);
    if constexpr (Ragged) led_ &= reply == 0;
  }

  // At the end: player 0's points less player 1's.
  Word margins() const {
    Word margins = margin_ + for_player_0(Word{} + kLastTrickPoints);
    if (rules_->played_dix_scores) margins += (dixes_ >> 26) * rules_->dix;
    for (int rank = 0; rank < kRanks; ++rank) {
      const Word by_suit = (won_.first >> rank & 0x041041) + (won_.second >> rank & 0x041041);
      const Word halves = by_suit + (by_suit >> 12);
      margins += ((halves + (halves >> 6)) & 15) * (2 * rules_->card_points[rank]);
    }
    return margins;
  }
  Word moves() const { return moves_; }

 private:
  static constexpr int kQueenOfSpades = word_of(Card(Rank::kQueen, Suit::kSpades).bit());
  static constexpr int kTopDix = 1 << 26;

  struct Side {
    Plane<Word> held;
    // The first has the arounds, and in its top six bits the trumps that served in a run or as the dix. The
    // second has the marriages and the pinochle, whose queen is moved up to bit 24.
    std::array<Plane<Word>, 2> served;
  };

  static void set(Plane<Word>& plane, int lane, std::uint64_t copies) {
    plane.first[lane] = static_cast<int>(copies);
    plane.second[lane] = static_cast<int>(copies >> 32);
  }
  static void swap_where(Word lanes, Plane<Word>& a, Plane<Word>& b) {
    simd::swap_where(lanes, a.first, b.first);
    simd::swap_where(lanes, a.second, b.second);
  }

  Word with_top_trumps(Word faces) const { return faces | (faces & trumps_) << to_top_; }
  static Word with_top_queen(Word faces) { return faces | (faces & kQueenOfSpades) << 4; }
  Word for_player_0(Word leaders_points) const { return (leaders_points ^ leader_) - leader_; }

  // Subtracting a card borrows from its suit's ace, and sets the bits between them.
  static Word ace_of(Word card) {
    constexpr int kAces = word_of(faces_of(Rank::kAce));
    return kAces & ~(kAces - card);
  }
  Word beaters_of(Word card) const {
    const Word ace = ace_of(card);
    return 2 * (ace - card) | (trumps_ & ~((ace + ace) - (ace >> 5)));
  }

  template <bool Ragged>
  Word due(Word bits, int trick, int turn) const {
    return Ragged ? bits & (start_ <= 3 * trick + turn) : bits;
  }

  template <bool Ragged, int Most, class Policy>
  Word lead(Policy& policy, int trick) {
    return policy.template choose<Most>(due<Ragged>(sides_[0].held.first, trick, 0), trick, 0, leader_);
  }

  // Gives kTopDix for a concealed dix.
  Word give_up(Side& side, Word card) const {
    const Word wide = with_top_trumps(card);
    const Word dix = wide & ~side.served[0].first & kTopDix;
    side.held.remove(card);
    side.served[0].remove(wide);
    side.served[1].remove(with_top_queen(card));
    return dix;
  }

  Word take_trick(Word led, Word reply, Word overtaken) {
    swap_where(overtaken, sides_[0].held, sides_[1].held);
    leader_ ^= overtaken;
    won_.add(led & ~leader_);
    won_.add(reply & ~leader_);
    return overtaken;
  }

  Word declarations() const {
    const auto& [held, served] = sides_[0];
    const Plane<Word> sets =
        Plane<Word>{with_top_trumps(held.first), with_top_trumps(held.second)}.without(served[0]);
    const Plane<Word> pairs =
        Plane<Word>{with_top_queen(held.first), with_top_queen(held.second)}.without(served[1]);
    const auto arounds_in = [](Word faces) {
      faces &= faces >> 12;
      return faces & faces >> 6;
    };
    const auto pinochle_in = [](Word faces) { return faces >> 20 & faces >> 3 & 16; };
    const Word any = sets.any();
    const Word dix = any >> 26 & 1;
    Word found = (detail::arounds_of_ranks(arounds_in(any)) | pinochle_in(pairs.any()))
                     << place_of(Action::kAces) |
                 detail::suits_at_queen(pairs.any() & pairs.any() >> 1) << place_of(Action::kMarriageClubs) |
                 ((any >> 27 == -1) & 1 << place_of(Action::kRun)) | dix << place_of(Action::kDix) |
                 ((dix & ((upcard_ & trumps_ & -trumps_) == 0)) << place_of(Action::kExchange)) | 1;
    const Word arounds = arounds_in(sets.both());
    const Word pinochles = pinochle_in(pairs.both());
    if (any_lane((arounds & 0x2E) | pinochles)) [[unlikely]]
      found |= (detail::arounds_of_ranks(arounds) | pinochles) << place_of(Action::kDoubleAces);
    return found;
  }

  void lay_down(Word chosen) {
    std::array<Plane<Word>, 2>& served = sides_[0].served;
    const Word meld = chosen >> place_of(Action::kDix);
    const Word doubles = chosen >= 1 << place_of(Action::kDoubleAces);
    if (any_lane(chosen & 1 << place_of(Action::kRun))) [[unlikely]] {
      const Word couple = has(chosen, place_of(Action::kRun)) & trumps_ & word_of(kCouples);
      const Word seconds = couple & served[0].first >> to_top_;
      served[1] = served[1] | Plane<Word>{couple & ~seconds, seconds};
    }
    for (const int word : {0, 1}) {
      const Word uses = entry_at(kMeldUses[word], meld);
      served[word] =
          served[word] | Plane<Word>{uses & ~served[word].first, uses & (served[word].first | doubles)};
    }
    margin_ += for_player_0(entry_at(meld_points_, meld) +
                            ((chosen == trump_marriage_) & (rules_->trump_marriage - rules_->marriage)));
  }

  // Side 0 is the leader of the trick in play, and its winner once it is won.
  std::array<Side, 2> sides_{};
  LaneStock<Word> stock_{};
  Word upcard_{};
  Word led_{};     // in a lane that starts with a reply, until it does
  Word leader_{};  // a mask of the lanes in which that is player 1
  Word start_ = Word{} + 3 * kTricks;
  Word trumps_{};
  Word to_top_{};
  Word trump_marriage_ = Word{} - 1;
  Plane<Word> won_;  // by player 0
  Word margin_{};    // player 0's, but for those cards, the last trick and the dixes played
  Word dixes_{};     // the same, in units of kTopDix
  Word moves_{};
  Row meld_points_{};
  const Rules* rules_;
  int first_trick_ = kTricks;
};

}  // namespace pinochle::simd
