// Which melds a hand holds, found without a loop, and which copies a meld takes.
#pragma once

#include <array>
#include <bit>

#include "pinochle/action.hpp"
#include "pinochle/hand.hpp"

namespace pinochle {

inline constexpr Faces kPinochleFaces =
    Card(Rank::kQueen, Suit::kSpades).bit() | Card(Rank::kJack, Suit::kDiamonds).bit();
inline constexpr Faces kCouples = faces_of(Rank::kKing) | faces_of(Rank::kQueen);
inline constexpr std::array kAroundRanks = {Rank::kAce, Rank::kKing, Rank::kQueen, Rank::kJack};

constexpr Card dix_of(Suit trump) { return {Rank::kNine, trump}; }
constexpr Faces run_of(Suit trump) { return faces_of(trump) & ~faces_of(Rank::kNine); }

struct MeldShape {
  Faces faces = 0;
  MeldClass kind = MeldClass::kMarriage;
  bool is_double = false;
};

// By trump and by id counted from `pass`. A pass and an exchange have no faces.
inline constexpr auto kMeldShapes = [] {
  std::array<std::array<MeldShape, kDeclarations>, kSuits> shapes{};
  for (int trump = 0; trump < kSuits; ++trump) {
    const auto at = [&](Action meld, int offset = 0) -> auto& {
      return shapes[trump][id_of(meld) - kFaces + offset];
    };
    at(Action::kDix) = {dix_of(static_cast<Suit>(trump)).bit(), MeldClass::kRunOrDix};
    at(Action::kRun) = {run_of(static_cast<Suit>(trump)), MeldClass::kRunOrDix};
    at(Action::kPinochle) = {kPinochleFaces, MeldClass::kPinochle};
    at(Action::kDoublePinochle) = {kPinochleFaces, MeldClass::kPinochle, true};
    for (int i = 0; i < 4; ++i) {
      at(Action::kMarriageClubs, i) = {kCouples & faces_of(static_cast<Suit>(i)), MeldClass::kMarriage};
      at(Action::kAces, i) = {faces_of(kAroundRanks[i]), MeldClass::kAround};
      at(Action::kDoubleAces, i) = {faces_of(kAroundRanks[i]), MeldClass::kAround, true};
    }
  }
  return shapes;
}();

constexpr const MeldShape& shape_of(Action declaration, Suit trump) {
  return kMeldShapes[static_cast<int>(trump)][id_of(declaration) - kFaces];
}

namespace detail {

// These take a word of Faces or a vector of them, and give one bit a meld in the order of the actions.

// The suits that have a bit at the queen. The queens are at bits 2, 8, 14 and 20:
//
//   after the mask     S.....H.....D.....C
//   after >> 5         S....SH....HD....DC
//   after >> 10                       SHDC   in the lowest four
template <class Word>
constexpr Word suits_at_queen(Word faces) {
  Word suits = faces >> 2 & 0x041041;
  suits |= suits >> 5;
  return (suits | suits >> 10) & 0xF;
}

// Aces, kings, queens and jacks, from the six rank bits of one suit:
//
//   bit     5 4 3 2 1 0
//   ranks   A T K Q J 9
//   gives       J Q K A
template <class Word>
constexpr Word arounds_of_ranks(Word ranks) {
  return (ranks >> 5 & 1) | (ranks >> 2 & 2) | (ranks & 4) | (ranks << 2 & 8);
}

// The sets, which are the four arounds and the pinochle, that these faces cover. Folding the suits
// onto clubs leaves the ranks that all four have. The QS is bit 20 and the JD bit 7, and both move to bit 4:
//
//   bit   4        3     2      1     0
//         pinochle jacks queens kings aces
template <class Word>
constexpr Word sets_within(Word arounds, Word pinochle) {
  arounds &= arounds >> 12;
  return arounds_of_ranks(arounds & arounds >> 6) | (pinochle >> 16 & pinochle >> 3 & 16);
}

// The sets that have a card among these faces.
template <class Word>
constexpr Word sets_touching(Word faces) {
  const Word halves = faces | faces >> 12;
  return arounds_of_ranks(halves | halves >> 6) | ((faces >> 16 | faces >> 3) & 16);
}

constexpr Actions from(Action first, Faces bits) { return Actions{bits} << id_of(first); }

// The melds that have a card among these faces. Times 0x21 repeats the five sets for their doubles.
constexpr Actions melds_touching(Faces faces, Suit trump) {
  return from(Action::kDix, (faces & dix_of(trump).bit()) != 0 ? 1 : 0) |
         from(Action::kRun, (faces & run_of(trump)) != 0 ? 1 : 0) |
         from(Action::kMarriageClubs, suits_at_queen(faces | faces >> 1)) |
         from(Action::kAces, sets_touching(faces) * 0x21);
}

// Under `fresh_card`: the faces of a single meld in the order that the rules try them, up to and
// including the first that has an unmelded copy. Arounds go up from clubs, the rest from the top down.
constexpr Faces tried_for_fresh(const Hand& hand, const MeldShape& shape) {
  const Faces fresh = shape.faces & hand.held.without(hand.melded()).any();
  return shape.faces & (shape.kind == MeldClass::kAround ? fresh ^ (fresh - 1) : 0 - std::bit_floor(fresh));
}

constexpr Cards first_free_copies(const Hand& hand, const MeldShape& shape) {
  const Faces first = shape.faces & ~hand.served_in(shape.kind).first();
  return {first, shape.faces & (~first | mask_if<Faces>(shape.is_double))};
}

constexpr bool lacks_fresh_card(const Hand& hand, Cards copies) {
  return !copies.empty() && copies.without(hand.melded()).empty();
}

}  // namespace detail

// The melds that the hand could declare, the dix included.
constexpr Actions melds_in(const Hand& hand, Suit trump, bool fresh_card) {
  using detail::from;
  const Faces couples = hand.free_in(MeldClass::kMarriage).any();
  const Cards arounds = hand.free_in(MeldClass::kAround);
  const Cards pinochle = hand.free_in(MeldClass::kPinochle);
  // Trump's six bits, moved down: A T K Q J are the run, 0x3E, and the nine is the dix.
  const Faces trumps = hand.free_in(MeldClass::kRunOrDix).any() >> (kRanks * static_cast<int>(trump));
  const Actions melds = from(Action::kDix, trumps & 1) | from(Action::kRun, (~trumps & 0x3E) == 0 ? 1 : 0) |
                        from(Action::kMarriageClubs, detail::suits_at_queen(couples & couples >> 1)) |
                        from(Action::kAces, detail::sets_within(arounds.any(), pinochle.any())) |
                        from(Action::kDoubleAces, detail::sets_within(arounds.both(), pinochle.both()));
  return fresh_card ? melds & detail::melds_touching(hand.held.without(hand.melded()).any(), trump) : melds;
}

// The cards that the hand still needs for a meld of this shape.
constexpr Cards lacking_for(const MeldShape& shape, const Hand& hand) {
  return Cards(shape.faces, shape.is_double ? shape.faces : 0) - hand.free_in(shape.kind).stacked();
}

// Whether it holds both pinochles, of which just one queen and one jack have served as such.
constexpr bool could_raise_pinochle(const Hand& hand) {
  const Cards served = hand.served_in(MeldClass::kPinochle);
  return (hand.held.both() & kPinochleFaces) == kPinochleFaces &&
         (served.first() ^ served.second()) == kPinochleFaces;
}

// All that the winner of a stock trick may do, but for raising a pinochle.
constexpr Actions declarations_in(const Hand& hand, Suit trump, Card upcard, bool fresh_card) {
  const Card dix = dix_of(trump);
  const Faces exchangeable = hand.held.without(hand.face_up).any() & dix.bit() & ~upcard.bit();
  return bit_of(Action::kPass) | detail::from(Action::kExchange, exchangeable != 0 ? 1 : 0) |
         melds_in(hand, trump, fresh_card);
}

// Turns the cards of a legal meld face up and marks them as served. A pass changes nothing.
constexpr void lay_down(Hand& hand, Action meld, Suit trump, bool fresh_card) {
  const MeldShape& shape = shape_of(meld, trump);
  Cards copies = detail::first_free_copies(hand, shape);
  if (fresh_card && detail::lacks_fresh_card(hand, copies)) {
    const Faces fresh = detail::tried_for_fresh(hand, shape) & hand.held.without(hand.melded()).any();
    copies = {copies.first() & ~fresh, copies.second() | fresh};
  }
  hand.face_up |= copies;
  hand.served_in(shape.kind) |= copies;
  hand.served_in(MeldClass::kMarriage) |=
      copies & Cards::both_of(kCouples & mask_if<Faces>(meld == Action::kRun));
}

// Under `fresh_card`, a meld that passes over a face shows the opponent that no copy of it is concealed.
constexpr Faces faces_denied_by(const Hand& hand, Action meld, Suit trump, bool fresh_card) {
  const MeldShape& shape = shape_of(meld, trump);
  if (!fresh_card || !detail::lacks_fresh_card(hand, detail::first_free_copies(hand, shape))) return 0;
  return detail::tried_for_fresh(hand, shape) & ~hand.held.without(hand.melded()).any();
}

}  // namespace pinochle
