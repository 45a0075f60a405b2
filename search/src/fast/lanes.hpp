// State again, for a vector of deals that are played in lockstep. A test holds it to State, action by action.
#pragma once

#include <algorithm>
#include <array>

#include "fast/lane_hand.hpp"
#include "fast/lane_sampler.hpp"
#include "pinochle/search/objective.hpp"
#include "pinochle/state.hpp"

namespace pinochle::simd {

// The actions of a trick, in order. One more declaration follows an exchange or a free dix.
enum Turn : std::uint8_t { kLead, kReply, kDeclaration, kAnotherDeclaration };

// A policy gives one of the `legal` bits in each lane that has any, and none in the others:
//   template <int Usual, bool Ragged> Word choose(const Lanes&, Word legal, int trick, Turn)
// There are seldom more than `Usual` of them. Unless the trick is `Ragged`, every lane takes part in it.
//
// `Full` lanes keep both scores, stop at the target, and know which cards lie face up. The others are
// quicker, and give only the final margin under rules without a target.
template <class Word, bool Full>
class Lanes {
 public:
  static constexpr int kCount = kLanesOf<Word>;
  static constexpr bool kFull = Full;

  struct Side {
    LaneHand<Word> hand;
    // Only in full lanes.
    Plane<Word> face_up;
    Word score{};
    Word card_points{};
  };

  // All lanes start empty. The rules must outlive them.
  explicit Lanes(const Rules& rules) : rules_(&rules) {
    const std::array<int, kDeclarations> declared = rules.declaration_points(Suit::kClubs);
    std::copy(declared.end() - kMelds, declared.end(), meld_points_.begin());
    meld_points_[id_of(Action::kMarriageClubs) - id_of(Action::kDix)] = rules.marriage;
    std::ranges::copy(rules.card_points, card_points_.begin());
  }

  // The state must not be over. Its unseen cards may be left to `deal`.
  void load(int lane, const State& state, Cards gone) {
    const Table& table = state.table;
    trumps_.faces[lane] = word_of(table.trumps());
    trumps_.to_top[lane] = kTopTrumps - kRanks * static_cast<int>(table.trump);
    trump_marriage_[lane] = 1 << place_of(marriage_in(table.trump));
    for (const int side : {0, 1}) {
      const int seat = side ^ table.leader();
      sides_[side].hand.load(lane, state.hands[seat], trumps_.to_top[lane]);
      if constexpr (Full) {
        sides_[side].face_up.set(lane, state.hands[seat].face_up.bits());
        sides_[side].score[lane] = table.scores[seat];
        sides_[side].card_points[lane] = table.card_points[seat];
      }
      for (const int half : {0, 1})
        stock_[side][half][lane] = static_cast<int>(state.stock.word(side) >> (30 * half) & 0x3FFFFFFF);
    }
    upcard_[lane] = word_of(state.stock.upcard().bit());
    led_[lane] = word_of(table.led.bit());
    leader_[lane] = -table.leader();
    start_[lane] = time_of(table.trick, static_cast<Turn>(table.phase));
    first_trick_ = std::min<int>(first_trick_, table.trick);
    last_start_ = std::max<int>(last_start_, table.trick);
    if constexpr (Full) {
      dealer_[lane] = table.dealer;
    } else {
      const int on_table = table.phase == Phase::kReply ? rules_->points(table.led) : 0;
      const auto [first, second] = table.card_points;
      moves_[lane] = 2 * kTricks + std::max<int>(kStockTricks, table.trick) - start_[lane];
      margin_[lane] = margin_so_far(table, *rules_) - (first - second);
      taken_before_[lane] = first;
      all_taken_[lane] = first + second + on_table + rules_->points(Cards::deck() - gone) + kLastTrickPoints;
    }
  }

  // Into a lane that holds what the sampler knows. `side` is the opponent's.
  void deal(int lane, int side, LaneSampler::Dealt dealt) {
    const auto& [stock, held] = dealt.group;
    for (const int drawer : {0, 1}) {
      for (const int half : {0, 1}) stock_[drawer][half][lane] = stock[drawer][half][dealt.lane];
    }
    sides_[side].hand.held.first[lane] = held.first[dealt.lane];
    sides_[side].hand.held.second[lane] = held.second[dealt.lane];
  }
  // Into all lanes, each of which holds `sampler.known()`.
  void deal(const Sampler& sampler, Word seeds) {
    deal_unseen(stock_, sides_[sampler.opponent() ^ sampler.known().table.leader()].hand.held, sampler,
                seeds);
  }
  // From now on, as with `pair_draws`.
  void pair_draws() { pairs_draws_ = true; }

  // The tricks in which the first and the last lane start.
  int first_trick() const { return first_trick_; }
  int last_start() const { return last_start_; }

  // In a `Ragged` trick, a lane that starts later or has stopped does nothing.
  template <bool Ragged, class Policy>
  void play_stock_cards(Policy& policy, int trick) {
    give_up(0, lead<Ragged, kHandSize>(policy, trick));
    const Word reply = ask<kHandSize, Ragged>(policy, sides_[1].hand.held.first, trick, kReply);
    give_up(1, reply);
    const Word overtaken = take_trick<Ragged>(reply, beaters(), trick);
    swap_where(overtaken, sides_[0].hand.sets, sides_[1].hand.sets);
    swap_where(overtaken, sides_[0].hand.pairs, sides_[1].hand.pairs);
    if constexpr (Full) swap_where(overtaken, sides_[0].face_up, sides_[1].face_up);
  }

  template <bool Ragged, class Policy>
  void declare_and_draw(Policy& policy, int trick) {
    Word chosen = ask<4, Ragged>(policy, declarations(), trick, kDeclaration);
    const int without_draw =
        1 << place_of(Action::kExchange) | (rules_->free_dix ? 1 << place_of(Action::kDix) : 0);
    while (any_lane(chosen & without_draw)) {
      const Word again = (chosen & without_draw) != 0;
      use_dix(chosen & again);
      if constexpr (!Full) moves_ -= again;
      chosen = (chosen & ~again) | ask<4, Ragged>(policy, declarations() & again, trick, kAnotherDeclaration);
    }
    declare(chosen);
    draw<Ragged>(trick);
  }

  // `Most` is at least the size of a hand.
  template <bool Ragged, int Most, class Policy>
  void play_playoff_trick(Policy& policy, int trick) {
    sides_[0].hand.held.remove(lead<Ragged, Most>(policy, trick));
    const Word hand = sides_[1].hand.held.first;
    const Word ace = ace_of(led_);
    const Word heading = rules_->must_head == MustHead::kAlways ? hand : hand & trumps_.faces;
    Word legal = hand;
    for (const Word duty : {hand & trumps_.faces, hand & suit_below(ace), heading & 2 * (ace - led_)})
      legal = duty == 0 ? legal : duty;
    const Word reply = ask<Most, Ragged>(policy, legal, trick, kReply);
    sides_[1].hand.held.remove(reply);
    take_trick<Ragged>(reply, beaters(), trick);
  }

  // For policies. Side 0 is the leader of the trick in play, and its winner once it is won.
  const Rules& rules() const { return *rules_; }
  const Side& side(int side) const { return sides_[side]; }
  const LaneTrumps<Word>& trumps() const { return trumps_; }
  Word upcard() const { return upcard_; }
  Word led() const { return led_; }
  // A mask of the lanes in which player 1 acts.
  Word seats(Turn turn) const { return turn == kReply ? ~leader_ : leader_; }
  // The replies that take the trick.
  Word beaters() const {
    const Word ace = ace_of(led_);
    return 2 * (ace - led_) | (trumps_.faces & ~suit_below(ace));
  }
  Word points_of(Word card) const {
    card |= card >> 12;
    return entry_at(card_points_, (card | card >> 6) & 63);
  }
  // The card that the winner (side 0) or the loser of a trick draws.
  Word drawn_by(int side, int trick) const {
    if (side == 1 && trick == kStockTricks - 1) return upcard_;
    return (Word{} + 1) << (stock_[side][trick / kSlotsPerWord] >> (5 * (trick % kSlotsPerWord)) & 31);
  }

  // The rest is for when all lanes have been played.
  Word moves() const { return moves_; }

  // Player 0's points less player 1's, at the end of the deal.
  Word margins() const
    requires(!Full)
  {
    Word taken = taken_before_ + (~leader_ & kLastTrickPoints);
    for (int rank = 0; rank < kRanks; ++rank) {
      const Word by_suit = (won_.first >> rank & 0x041041) + (won_.second >> rank & 0x041041);
      const Word halves = by_suit + (by_suit >> 12);
      taken += ((halves + (halves >> 6)) & 15) * rules_->card_points[rank];
    }
    const Word dixes = (dixes_ >> kTopTrumps) * (rules_->played_dix_scores ? rules_->dix : 0);
    return margin_ + dixes + rules_->counted(taken) - rules_->counted(all_taken_ - taken);
  }

  // When `trick` is due, which is the playoff's first or kTricks. A win on the spot keeps only its scores.
  State state(int lane, int trick) const
    requires Full
  {
    State state{};
    Table& table = state.table;
    table.trump = static_cast<Suit>((kTopTrumps - trumps_.to_top[lane]) / kRanks);
    table.player = leader_[lane] & 1;
    table.dealer = static_cast<std::uint8_t>(dealer_[lane]);
    for (const int seat : {0, 1}) {
      const Side& side = sides_[seat ^ table.player];
      state.hands[seat].held = Cards(side.hand.held.first[lane], side.hand.held.second[lane]);
      table.card_points[seat] = static_cast<std::uint16_t>(side.card_points[lane]);
      table.score(seat, side.score[lane], *rules_);
    }
    if (table.is_over()) return state;
    table.trick = static_cast<std::uint8_t>(trick);
    if (trick == kTricks) table.count_cards(*rules_);
    return state;
  }

 private:
  static constexpr int kNever = 255;

  static constexpr int time_of(int trick, Turn turn) { return 3 * trick + std::min(turn, kDeclaration); }

  // Subtracting a card borrows from its suit's ace, and sets the bits between them.
  static Word ace_of(Word card) {
    constexpr int kAces = word_of(faces_of(Rank::kAce));
    return kAces & ~(kAces - card);
  }
  static Word suit_below(Word ace) { return (ace + ace) - (ace >> 5); }

  template <bool Ragged>
  Word due(Word bits, int trick, Turn turn) const {
    static_assert(Ragged || !Full, "a full lane may stop at any time");
    return Ragged ? bits & (start_ <= time_of(trick, turn)) : bits;
  }

  template <int Usual, bool Ragged, class Policy>
  Word ask(Policy& policy, Word legal, int trick, Turn turn) {
    legal = due<Ragged>(legal, trick, turn);
    if constexpr (Full) moves_ -= legal != 0;
    return policy.template choose<Usual, Ragged>(*this, legal, trick, turn);
  }

  template <bool Ragged, int Most, class Policy>
  Word lead(Policy& policy, int trick) {
    const Word card = ask<Most, Ragged>(policy, sides_[0].hand.held.first, trick, kLead);
    // A lane that starts with a reply keeps its card until then.
    led_ = Ragged ? card == 0 ? led_ : card : card;
    return card;
  }

  Word for_player_0(Word leaders_points) const { return (leaders_points ^ leader_) - leader_; }

  // Counts points at once. Only in full lanes can the side be 1.
  void score(int side, Word points) {
    if constexpr (Full) {
      sides_[side].score += points;
      // A branch, so that the next action need not wait for this score.
      const Word won = sides_[side].score >= rules_->target;
      if (any_lane(won)) [[unlikely]]
        start_ |= won & kNever;
    } else {
      margin_ += for_player_0(points);
    }
  }

  void give_up(int side, Word card) {
    const Word dix = sides_[side].hand.give_up(card, trumps_);
    if constexpr (Full) {
      sides_[side].face_up.remove(card);
      if (rules_->played_dix_scores) score(side, (dix != 0) & rules_->dix);
    } else {
      dixes_ += for_player_0(side == 0 ? dix : -dix);
    }
  }

  // Gives the lanes in which the sides change places.
  template <bool Ragged>
  Word take_trick(Word reply, Word beating, int trick) {
    reply = due<Ragged>(reply, trick, kReply);
    const Word led = Ragged ? led_ & (reply != 0) : led_;
    const Word overtaken = (reply & beating) > 0;
    swap_where(overtaken, sides_[0].hand.held, sides_[1].hand.held);
    leader_ ^= overtaken;
    if constexpr (Full) {
      swap_where(overtaken, sides_[0].score, sides_[1].score);
      swap_where(overtaken, sides_[0].card_points, sides_[1].card_points);
      const Word points =
          points_of(led) + points_of(reply) + ((reply != 0) & (trick == kTricks - 1 ? kLastTrickPoints : 0));
      sides_[0].card_points += points;
      if (rules_->counting == Counting::kRunning) score(0, points);
    } else {
      won_.add(led & ~leader_);
      won_.add(reply & ~leader_);
    }
    return overtaken;
  }

  Word declarations() const { return sides_[0].hand.declarations(trumps_, upcard_, *rules_); }

  // Exchanges it or shows it.
  void use_dix(Word chosen) {
    Side& winner = sides_[0];
    const Word exchanging = has(chosen, place_of(Action::kExchange));
    const Word shown = has(chosen, place_of(Action::kDix));
    winner.hand.held.remove(trumps_.dix() & exchanging);
    winner.hand.held.add(upcard_ & exchanging);
    winner.hand.sets.add(shown & 1 << kTopTrumps);
    if constexpr (Full) winner.face_up.add((upcard_ & exchanging) | (trumps_.dix() & shown));
    upcard_ = choose(exchanging, trumps_.dix(), upcard_);
    score(0, (exchanging | shown) & rules_->dix);
  }

  void declare(Word chosen) {
    Side& winner = sides_[0];
    Word points = entry_at(meld_points_, chosen >> place_of(Action::kDix)) +
                  ((chosen == trump_marriage_) & (rules_->trump_marriage - rules_->marriage));
    if (rules_->raise_pinochle) [[unlikely]] {
      const Word raises =
          has(chosen, place_of(Action::kDoublePinochle)) & winner.hand.has_declared_pinochle();
      points = larger(points - (raises & rules_->points(Action::kPinochle, Suit::kClubs)), Word{});
    }
    [[maybe_unused]] const Plane<Word> copies = winner.hand.lay_down(chosen, trumps_, rules_->fresh_card);
    if constexpr (Full) winner.face_up = winner.face_up | copies;
    score(0, points);
  }

  template <bool Ragged>
  void draw(int trick) {
    std::array drawn = {drawn_by(0, trick), drawn_by(1, trick)};
    if (pairs_draws_ && trick < kStockTricks - 1)
      swap_where(due<Ragged>(leader_, trick, kReply), drawn[0], drawn[1]);
    for (const int side : {0, 1}) sides_[side].hand.held.add(due<Ragged>(drawn[side], trick, kDeclaration));
  }

  std::array<Side, 2> sides_{};
  LaneStock<Word> stock_{};
  Word upcard_{};  // kept apart, as a bit
  Word led_{};
  Word leader_{};                 // a mask of the lanes in which side 0 is player 1
  Word start_ = Word{} + kNever;  // the time from which a lane plays
  LaneTrumps<Word> trumps_;
  Word trump_marriage_ = Word{} - 1;
  Word moves_{};
  Word dealer_{};  // only in full lanes
  // Only in the others. All are player 0's.
  Word margin_{};  // but for cards won and dixes played
  Word dixes_{};   // played, less the other's, from the bit kTopTrumps up
  Plane<Word> won_;
  Word taken_before_{};
  Word all_taken_{};  // by both, at the end

  Row meld_points_{};
  Row card_points_{};
  const Rules* rules_;
  int first_trick_ = kTricks;
  int last_start_ = 0;
  bool pairs_draws_ = false;
};

}  // namespace pinochle::simd
