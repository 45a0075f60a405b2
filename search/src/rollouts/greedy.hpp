// Rules of thumb. They are written once over Words, for the `greedy` agent and for vector playouts alike.
#pragma once

#include <array>

#include "common/word.hpp"
#include "pinochle/position.hpp"

namespace pinochle {

// In tenths of a point, or in percent. `options()` says what each is for.
struct GreedyWeights {
  int hold_jack = 10;
  int hold_queen = -15;
  int hold_king = 0;
  int hold_ten = 20;
  int hold_ace = 200;
  int hold_trump = 230;
  int hold_trump_rank = 5;
  int hold_dix = 450;
  int keep_melds = 140;
  int draw_hope = 70;
  int urge = 0;
  int urge_late = 190;
  int tempo = 80;
  int lead_wins = 43;
  int trump_lead_wins = 100;
  int fear_unseen = 10;
  int fear_more = 20;
  int fear_face_up = 32;
  int marriage_until = 8;
  int playoff_cash = 5;
  int playoff_trump = -250;
  int playoff_force = 360;

  void add_to(Options& options);
  bool operator==(const GreedyWeights&) const = default;
};

// What the player to act knows.
template <class Word>
struct Sight {
  simd::Plane<Word> held;
  std::array<simd::Plane<Word>, 4> free;  // by MeldClass
  simd::Plane<Word> unseen;
  Word face_up;  // own first copies
  Word other;    // the faces that the opponent is known to hold
  Word upcard;
};

class Greedy {
 public:
  Greedy(const Rules& rules, Suit trump, const GreedyWeights& weights = {});

  // The action of a player whose turn it is.
  Action act(const Position& position) const;

  // Each of these gives one bit a lane. `beaters` are the replies that take the trick.
  template <class Word>
  Word lead(const Sight<Word>& sight, int trick) const {
    using simd::has;
    const Plans<Word> plans = plan(sight, trick);
    const Word beaten = below(sight.unseen.first);
    const Word beaten_more = below(sight.unseen.second | (sight.unseen.first & beaten));
    const Word beaten_openly = below(sight.other);
    return best(sight.held.first, [&](int id) {
      const Word fear = (has(beaten, id) & fear_unseen_) + (has(beaten_more, id) & fear_more_) +
                        (has(beaten_openly, id) & fear_face_up_);
      const Word wins = simd::larger(lead_wins_[id] - fear, Word{});
      return (wins * (plans.urge + 2 * points_[id]) >> 8) - points_[id] - plans.cost[id];
    });
  }

  template <class Word>
  Word reply(const Sight<Word>& sight, int trick, Word beaters, Word led_points) const {
    const Plans<Word> plans = plan(sight, trick);
    const Word prize = plans.urge + led_points * (2 * kPoint);
    return best(sight.held.first, [&](int id) {
      return (simd::has(beaters, id) & (prize + 2 * points_[id])) - points_[id] - plans.cost[id];
    });
  }

  // Cashes cards that cannot lose; else forces out a trump, or gives little away.
  template <class Word>
  Word playoff_lead(Word hand, Word other) const {
    const Word ruffed = ~simd::suits_of(other) & ~trumps_ & simd::mask((other & trumps_) != 0);
    const Word winners = ~below(other) & ~ruffed;
    return best(hand, [&](int id) {
      return (simd::has(winners, id) & cash_[id]) + (simd::has(ruffed, id) & force_) + playoff_lead_[id];
    });
  }

  // Wins if it can, and with or without the trick spends the lowest card that it may.
  template <class Word>
  Word playoff_reply(Word legal, Word beaters) const {
    const Word winners = legal & beaters;
    const Word options = simd::choose(simd::mask(winners != 0), winners, legal);
    Word ranks = options | options >> 12;
    ranks = (ranks | ranks >> 6) & 0x3F;
    const Word lowest = options & (ranks & -ranks) * simd::word_of(faces_of(Rank::kNine));
    return lowest & -lowest;
  }

  // `legal` and the result count from `pass`. `needs` is what the player lacks of the target.
  template <class Word>
  Word declare(Word legal, int trick, Word needs) const {
    // The trump marriage scores only if it comes before the run.
    const Word run_waits = has_declaration(legal, marriage_in(trump_)) & simd::mask(trick < marriage_until_) &
                           simd::mask(needs > run_points_);
    return best(legal & ~(run_waits & (1 << (id_of(Action::kRun) - kFaces))),
                [&](int id) { return Word{} + declared_[id]; });
  }

 private:
  static constexpr int kPoint = 16;  // scores are fixed-point, and chances are out of 256

  struct Target {
    int kind;
    Faces faces;
    int points;
    int worth;  // the points, weighted
  };

  template <class Word>
  struct Plans {
    std::array<Word, kFaces> cost;  // of parting with each card
    Word urge;                      // the worth of winning this trick
  };

  // A card is worth the melds that need it, each times the chance of drawing what the meld lacks.
  template <class Word>
  Plans<Word> plan(const Sight<Word>& sight, int trick) const {
    using simd::has;
    Plans<Word> plans;
    std::array<Word, kFaces> hope;
    const Word to_come = sight.unseen.first | sight.upcard;
    for (int id = 0; id < kFaces; ++id) {
      plans.cost[id] = Word{} + hold_[id];
      hope[id] = (has(to_come, id) & hope_[trick][0]) + (has(sight.unseen.second, id) & hope_[trick][1]);
    }
    Word ready{};
    for (const Target& target : targets_) {
      const simd::Plane<Word> free = sight.free[target.kind];
      Word worth = Word{} + target.worth;
      for (const int id : BitsOf(target.faces))
        worth = worth * simd::larger(has(free.any(), id) & 256, hope[id]) >> 8;
      // A play gives up the first copy, which costs nothing if the second is free too.
      for (const int id : BitsOf(target.faces)) plans.cost[id] += has(free.first & ~free.second, id) & worth;
      const int faces = simd::word_of(target.faces);
      ready += simd::mask((free.any() & faces) == faces) & target.points;
    }
    const int dix = dix_of(trump_).id();
    const Word unscored = has(sight.held.first & ~sight.face_up, dix);
    const Word exchangeable = unscored & ~has(sight.upcard, dix);
    plans.cost[dix] += (exchangeable & hold_dix_[trick]) - (unscored & played_dix_);
    plans.urge = (((ready + (unscored & dix_points_)) * urge_[trick]) >> 4) + tempo_;
    return plans;
  }

  // The faces that have a higher one of their suit among `faces`.
  template <class Word>
  static Word below(Word faces) {
    Word lower = faces >> 1 & 0x7DF7DF;
    lower |= lower >> 1 & 0x7DF7DF;
    lower |= lower >> 2 & 0x3CF3CF;
    return lower | (lower >> 4 & 0x0C30C3);
  }

  template <class Word>
  static Word has_declaration(Word legal, Action action) {
    return simd::has(legal, id_of(action) - kFaces);
  }

  template <class Word, class Score>
  static Word best(Word options, Score score) {
    const Word nothing = Word{} + INT32_MIN;
    Word top = nothing;
    for (const int id : BitsOf(simd::in_any_lane(options))) {
      top = simd::larger(top, simd::choose(simd::has(options, id), score(id) * 32 + id, nothing));
    }
    return (Word{} + 1) << (top & 31);
  }

  Rules rules_;
  Suit trump_;
  int trumps_;
  std::array<Target, 10> targets_{};
  std::array<int, kFaces> points_{}, hold_{}, lead_wins_{}, cash_{}, playoff_lead_{};
  std::array<int, kDeclarations> declared_{};
  std::array<std::array<int, 2>, kStockTricks>
      hope_{};  // of drawing a face: with one copy unseen, and more with two
  std::array<int, kStockTricks> urge_{}, hold_dix_{};
  int tempo_, fear_unseen_, fear_more_, fear_face_up_, force_, dix_points_, played_dix_, run_points_,
      marriage_until_;
};

// As `Greedy::act`. Setting a Greedy up takes longer than asking it, so each thread keeps its latest.
Action greedy_action(const Position& position, const Rules& rules, const GreedyWeights& weights = {});

}  // namespace pinochle
