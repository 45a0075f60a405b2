// Hand and melds.hpp again, for a vector of hands. A test plays both in lockstep.
#pragma once

#include <array>

#include "common/word.hpp"
#include "pinochle/melds.hpp"

namespace pinochle::simd {

// A set of declarations counts its bits from `pass`.
constexpr int place_of(Action declaration) { return id_of(declaration) - kFaces; }

inline constexpr int kMelds = kActions - id_of(Action::kDix);
static_assert(kMelds == Row().size());

// Each meld's faces and class, counted from the dix.
struct alignas(64) MeldLayout {
  Row faces;
  Row kinds;
};

inline constexpr auto kMeldLayouts = [] {
  std::array<MeldLayout, kSuits> layouts{};
  for (int trump = 0; trump < kSuits; ++trump) {
    for (int meld = 0; meld < kMelds; ++meld) {
      const MeldShape& shape = kMeldShapes[trump][kDeclarations - kMelds + meld];
      layouts[trump].faces[meld] = word_of(shape.faces);
      layouts[trump].kinds[meld] = static_cast<int>(shape.kind);
    }
  }
  return layouts;
}();

template <class Word>
struct LaneHand {
  Plane<Word> held;
  Plane<Word> face_up;
  std::array<Plane<Word>, 4> served;

  Plane<Word> free_in(MeldClass kind) const { return held.without(served[static_cast<int>(kind)]); }
  Word unmelded() const { return held.without(served[0] | served[1] | served[2] | served[3]).any(); }

  void give_up(Word card) {
    held.remove(card);
    face_up.remove(card);
    for (Plane<Word>& plane : served) plane.remove(card);
  }

  Word declarations(Suit trump, Word upcard, bool fresh_card) const {
    const int dix = dix_of(trump).id();
    const int run = word_of(run_of(trump));
    const Word couples = free_in(MeldClass::kMarriage).any();
    const Plane<Word> arounds = free_in(MeldClass::kAround);
    const Plane<Word> pinochle = free_in(MeldClass::kPinochle);
    const Word trumps = free_in(MeldClass::kRunOrDix).any();
    Word melds = (trumps >> dix & 1) << place_of(Action::kDix) |
                 (((trumps & run) == run) & 1 << place_of(Action::kRun)) |
                 detail::suits_at_queen(couples & couples >> 1) << place_of(Action::kMarriageClubs) |
                 detail::sets_within(arounds.any(), pinochle.any()) << place_of(Action::kAces) |
                 detail::sets_within(arounds.both(), pinochle.both()) << place_of(Action::kDoubleAces);
    if (fresh_card) {
      const Word fresh = unmelded();
      melds &= 1 << place_of(Action::kDix) | (((fresh & run) != 0) & 1 << place_of(Action::kRun)) |
               detail::suits_at_queen(fresh | fresh >> 1) << place_of(Action::kMarriageClubs) |
               detail::sets_touching(fresh) * 0x21 << place_of(Action::kAces);
    }
    return melds | ((held.without(face_up).any() & ~upcard) >> dix & 1) << place_of(Action::kExchange) | 1;
  }

  // Declares in each lane the meld that it has `chosen`, if any.
  void lay_down(Word chosen, Suit trump, bool fresh_card) {
    const MeldLayout& layout = kMeldLayouts[static_cast<int>(trump)];
    const Word meld = chosen >> place_of(Action::kDix);
    const Word cards = entry_at(layout.faces, meld);
    const Word kinds = entry_at(layout.kinds, meld);
    std::array<Word, 4> faces{};  // by class
    for (int kind = 0; kind < 4; ++kind) faces[kind] = cards & (kinds == kind);
    const Word runs = cards & has(chosen, place_of(Action::kRun));
    const Word doubles = chosen >= 1 << place_of(Action::kDoubleAces);
    Plane<Word> copies;
    for (int kind = 0; kind < 4; ++kind) {
      copies = copies |
               Plane<Word>{faces[kind] & ~served[kind].first, faces[kind] & (served[kind].first | doubles)};
    }
    if (fresh_card) take_fresh_card(faces, copies);
    face_up = face_up | copies;
    faces[static_cast<int>(MeldClass::kMarriage)] |= runs & word_of(kCouples);
    for (int kind = 0; kind < 4; ++kind) served[kind] = served[kind] | (copies & faces[kind]);
  }

 private:
  void take_fresh_card(const std::array<Word, 4>& faces, Plane<Word>& copies) const {
    const Word stale = copies.without(served[0] | served[1] | served[2] | served[3]).any() == 0;
    const Word fresh_faces = stale & copies.any() & unmelded();
    // Arounds try their cards from the lowest up, and other melds from the highest down.
    Word lower = fresh_faces >> 1;
    for (int shift = 1; shift < kFaces; shift *= 2) lower |= lower >> shift;
    const Word fresh = choose(faces[static_cast<int>(MeldClass::kAround)] == 0, fresh_faces & ~lower,
                              fresh_faces & -fresh_faces);
    copies = {copies.first & ~fresh, copies.second | fresh};
  }
};

}  // namespace pinochle::simd
