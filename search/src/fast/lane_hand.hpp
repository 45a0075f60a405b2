// Hand and melds.hpp again, for a vector of hands, each with a trump of its own. A test plays both in
// lockstep.
#pragma once

#include <array>

#include "common/word.hpp"
#include "pinochle/melds.hpp"
#include "pinochle/rules.hpp"

namespace pinochle::simd {

// A set of declarations counts its bits from `pass`.
constexpr int place_of(Action declaration) { return id_of(declaration) - kFaces; }

inline constexpr int kMelds = kActions - id_of(Action::kDix);
static_assert(kMelds == Row().size());

// The four classes of meld fit in two words, as some cards move up out of the way:
//
//              31     26     24   23    0
//   sets       A T K Q J 9        the cards, for arounds
//              of trump
//   pairs                    QS   the cards, for marriages; the JD and the moved QS are the pinochle
inline constexpr int kTopTrumps = 26;
inline constexpr int kQueenOfSpades = word_of(Card(Rank::kQueen, Suit::kSpades).bit());
inline constexpr int kQueensMove = 4;
inline constexpr int kPairedPinochle = (word_of(kPinochleFaces) ^ kQueenOfSpades) | kQueenOfSpades
                                                                                        << kQueensMove;

// What each meld uses up in those two words, counted from the dix. The marriage within a run is left out.
inline constexpr auto kMeldUses = [] {
  std::array<Row, 2> uses{};
  for (int meld = 0; meld < kMelds; ++meld) {
    const MeldShape& shape = kMeldShapes[0][kDeclarations - kMelds + meld];
    if (shape.kind == MeldClass::kAround) uses[0][meld] = word_of(shape.faces);
    if (shape.kind == MeldClass::kRunOrDix) uses[0][meld] = word_of(shape.faces << kTopTrumps);
    if (shape.kind == MeldClass::kMarriage) uses[1][meld] = word_of(shape.faces);
    if (shape.kind == MeldClass::kPinochle) uses[1][meld] = kPairedPinochle;
  }
  return uses;
}();

// Each lane's trump, and the moves of cards into and out of the two words.
template <class Word>
struct LaneTrumps {
  Word faces{};
  Word to_top{};

  Word dix() const { return faces & -faces; }
  Word in_sets(Word cards) const { return cards | (cards & faces) << to_top; }
  static Word in_pairs(Word cards) { return cards | (cards & kQueenOfSpades) << kQueensMove; }
  Word from_top(Word sets) const { return sets >> to_top & faces; }
  Word cards_of(Word sets, Word pairs) const {
    return ((sets | pairs) & word_of(kAllFaces)) | from_top(sets & -(1 << kTopTrumps)) |
           (pairs >> kQueensMove & kQueenOfSpades);
  }
  Plane<Word> cards_of(const Plane<Word>& sets, const Plane<Word>& pairs) const {
    return {cards_of(sets.first, pairs.first), cards_of(sets.second, pairs.second)};
  }
};

template <class Word>
struct LaneHand {
  using Trumps = LaneTrumps<Word>;

  Plane<Word> held;
  Plane<Word> sets;  // the copies that have served
  Plane<Word> pairs;

  void load(int lane, const Hand& hand, int to_top) {
    const auto [couples, arounds, pinochle, run] = hand.served;
    const Cards queens = pinochle & Cards::both_of(kQueenOfSpades);
    held.set(lane, hand.held.bits());
    sets.set(lane, arounds.bits() | run.bits() << to_top);
    pairs.set(lane, couples.bits() | pinochle.without(queens).bits() | queens.bits() << kQueensMove);
  }

  // By MeldClass.
  std::array<Plane<Word>, 4> free_by_class(const Trumps& trumps) const {
    const Plane<Word> pinochles = pairs & kPairedPinochle;
    const Plane<Word> tops = sets & -(1 << kTopTrumps);
    return {held.without(pairs & word_of(kCouples)), held.without(sets),
            held.without(trumps.cards_of({}, pinochles)), held.without(trumps.cards_of(tops, {}))};
  }

  // Gives the bit kTopTrumps for a dix that had not been declared, and so was concealed.
  Word give_up(Word card, const Trumps& trumps) {
    const Word moved = trumps.in_sets(card);
    const Word dix = moved & ~sets.first & 1 << kTopTrumps;
    held.remove(card);
    sets.remove(moved);
    pairs.remove(Trumps::in_pairs(card));
    return dix;
  }

  Word declarations(const Trumps& trumps, Word upcard, const Rules& rules) const {
    const Plane<Word> for_sets =
        Plane<Word>{trumps.in_sets(held.first), trumps.in_sets(held.second)}.without(sets);
    const Plane<Word> in_pairs = {Trumps::in_pairs(held.first), Trumps::in_pairs(held.second)};
    const Plane<Word> for_pairs = in_pairs.without(pairs);
    const Word any = for_sets.any();
    const Word dix = any >> kTopTrumps & 1;
    Word melds = (detail::arounds_of_ranks(ranks_in_all_suits(any)) | pinochle_in(for_pairs.any()))
                     << place_of(Action::kAces) |
                 detail::suits_at_queen(for_pairs.any() & for_pairs.any() >> 1)
                     << place_of(Action::kMarriageClubs) |
                 ((any >> (kTopTrumps + 1) == -1) & 1 << place_of(Action::kRun));
    const Word arounds = ranks_in_all_suits(for_sets.both());
    Word pinochles = pinochle_in(for_pairs.both());
    if (rules.raise_pinochle) [[unlikely]]
      pinochles |= pinochle_in(in_pairs.both() & (pairs.first ^ pairs.second));
    if (any_lane(detail::arounds_of_ranks(arounds) | pinochles)) [[unlikely]]
      melds |= (detail::arounds_of_ranks(arounds) | pinochles) << place_of(Action::kDoubleAces);
    if (rules.fresh_card) {
      const Word fresh = unmelded(trumps).any();
      melds &= (((fresh & (trumps.faces ^ trumps.dix())) != 0) & 1 << place_of(Action::kRun)) |
               detail::suits_at_queen(fresh | fresh >> 1) << place_of(Action::kMarriageClubs) |
               detail::sets_touching(fresh) * 0x21 << place_of(Action::kAces);
    }
    return melds | dix << place_of(Action::kDix) |
           (dix & ((upcard & trumps.dix()) == 0)) << place_of(Action::kExchange) | 1;
  }

  // The lanes in which a double pinochle would be a raised one.
  Word has_declared_pinochle() const { return (pairs.any() & kPairedPinochle) != 0; }

  // Declares in each lane the meld that it has `chosen`, if any. Gives the copies that it takes.
  Plane<Word> lay_down(Word chosen, const Trumps& trumps, bool fresh_card) {
    const Word meld = chosen >> place_of(Action::kDix);
    const Word doubles = chosen >= 1 << place_of(Action::kDoubleAces);
    const auto first_free = [doubles](Word uses, const Plane<Word>& served) {
      return Plane<Word>{uses & ~served.first, uses & (served.first | doubles)};
    };
    Plane<Word> to_sets = first_free(entry_at(kMeldUses[0], meld), sets);
    Plane<Word> to_pairs = first_free(entry_at(kMeldUses[1], meld), pairs);
    if (fresh_card) take_fresh_card(trumps, to_sets, to_pairs);
    const Plane<Word> copies = trumps.cards_of(to_sets, to_pairs);
    if (any_lane(chosen & 1 << place_of(Action::kRun))) [[unlikely]]
      pairs =
          pairs | (trumps.cards_of(to_sets, {}) & (has(chosen, place_of(Action::kRun)) & word_of(kCouples)));
    sets = sets | to_sets;
    pairs = pairs | to_pairs;
    return copies;
  }

 private:
  static Word ranks_in_all_suits(Word faces) {
    faces &= faces >> 12;
    return faces & faces >> 6;
  }
  // In the bit that follows the four arounds'. The moved QS is bit 24, and the JD bit 7.
  static Word pinochle_in(Word paired) { return paired >> 20 & paired >> 3 & 16; }

  Plane<Word> unmelded(const Trumps& trumps) const { return held.without(trumps.cards_of(sets, pairs)); }

  void take_fresh_card(const Trumps& trumps, Plane<Word>& to_sets, Plane<Word>& to_pairs) const {
    const Plane<Word> copies = trumps.cards_of(to_sets, to_pairs);
    const Plane<Word> fresh = unmelded(trumps);
    const Word lacks_one = ((copies.first & fresh.first) | (copies.second & fresh.second)) == 0;
    const Word faces = lacks_one & copies.any() & fresh.any();
    if (!any_lane(faces)) [[likely]]
      return;
    // Arounds try their cards from the lowest up, and other melds from the highest down.
    Word lower = faces >> 1;
    for (int shift = 1; shift < kFaces; shift *= 2) lower |= lower >> shift;
    const Word face = choose((to_sets.any() & word_of(kAllFaces)) == 0, faces & ~lower, faces & -faces);
    const auto take_second = [](Plane<Word>& plane, Word place) {
      plane = {plane.first & ~place, plane.second | (place & plane.any())};
    };
    take_second(to_sets, trumps.in_sets(face));
    take_second(to_pairs, Trumps::in_pairs(face));
  }
};

}  // namespace pinochle::simd
