// Hand and melds.hpp again, for a vector of hands. A test plays both in lockstep.
#pragma once

#include <array>

#include "pinochle/melds.hpp"
#include "pinochle/search/word.hpp"

namespace pinochle::simd {

// A set of declarations counts its bits from `pass`.
constexpr int place_of(Action declaration) { return id_of(declaration) - kFaces; }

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

  // Declares one meld in the `lanes` that chose it.
  void lay_down(Action meld, Word lanes, Suit trump, bool fresh_card) {
    const MeldShape& shape = shape_of(meld, trump);
    Plane<Word>& plane = served[static_cast<int>(shape.kind)];
    const Word faces = lanes & word_of(shape.faces);
    Plane<Word> copies{faces & ~plane.first, faces & (plane.first | mask(shape.is_double))};
    if (fresh_card) take_fresh_card(shape, faces, copies);
    face_up = face_up | copies;
    plane = plane | copies;
    Plane<Word>& marriages = served[static_cast<int>(MeldClass::kMarriage)];
    marriages = marriages | (copies & (Word{} + (word_of(kCouples) & mask(meld == Action::kRun))));
  }

 private:
  void take_fresh_card(const MeldShape& shape, Word faces, Plane<Word>& copies) const {
    const Word stale = copies.without(served[0] | served[1] | served[2] | served[3]).any() == 0;
    Word fresh = stale & faces & unmelded();
    if (shape.kind == MeldClass::kAround) {
      fresh &= -fresh;
    } else {
      for (const int id : BitsOf(shape.faces)) fresh &= ~(has(fresh, id) & ((1 << id) - 1));
    }
    copies = {copies.first & ~fresh, copies.second | fresh};
  }
};

}  // namespace pinochle::simd
