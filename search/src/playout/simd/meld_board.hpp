// melds.hpp again, for one hand with a vector lane for each of the 16 melds: it finds and lays down
// melds without a branch. It knows nothing of `fresh_card`. A test plays both in lockstep.
#pragma once

#include <array>
#include <cstring>

#include "common/word.hpp"
#include "pinochle/melds.hpp"

namespace pinochle::simd {

inline constexpr int kMelds = kActions - id_of(Action::kDix);
static_assert(kMelds == Row().size());

struct alignas(64) MeldLayout {
  Row faces;
  Row kinds;
  Row singles;  // a mask
  // By declaration, counted from `pass`: the faces that it uses up for each meld.
  std::array<Row, kDeclarations> uses;
};

inline constexpr auto kMeldLayouts = [] {
  std::array<MeldLayout, kSuits> layouts{};
  for (int trump = 0; trump < kSuits; ++trump) {
    MeldLayout& layout = layouts[trump];
    for (int lane = 0; lane < kMelds; ++lane) {
      const MeldShape& meld = kMeldShapes[trump][kDeclarations - kMelds + lane];
      layout.faces[lane] = word_of(meld.faces);
      layout.kinds[lane] = static_cast<int>(meld.kind);
      layout.singles[lane] = mask(!meld.is_double);
      for (int i = 0; i < kDeclarations; ++i) {
        const MeldShape& declared = kMeldShapes[trump][i];
        const bool weds = kFaces + i == id_of(Action::kRun) && meld.kind == MeldClass::kMarriage;
        layout.uses[i][lane] =
            word_of(declared.faces & (declared.kind == meld.kind ? kAllFaces : weds * kCouples));
      }
    }
  }
  return layouts;
}();

class MeldBoard {
 public:
  MeldBoard(const Hand& hand, const MeldLayout& layout) {
    for (int part = 0; part < kParts; ++part) {
      for (int kind = 0; kind < 4; ++kind) {
        const Plane<int> plane = plane_of(hand.served[kind]);
        const Word lanes = part_of(layout.kinds, part) == kind;
        served_[part] = served_[part] | Plane<Word>{lanes & plane.first, lanes & plane.second};
      }
    }
  }

  void store(Hand& hand) const {
    constexpr std::array kOneOfEachClass = {Action::kMarriageClubs, Action::kAces, Action::kPinochle,
                                            Action::kRun};
    for (int kind = 0; kind < 4; ++kind) hand.served[kind] = served_for(kOneOfEachClass[kind]);
  }

  void give_up(Card card) {
    for (Plane<Word>& plane : served_) plane.remove(Word{} + word_of(card.bit()));
  }

  void swap_if(bool condition, MeldBoard& other) {
    const Word lanes = Word{} + mask(condition);
    for (int part = 0; part < kParts; ++part) {
      swap_where(lanes, served_[part].first, other.served_[part].first);
      swap_where(lanes, served_[part].second, other.served_[part].second);
    }
  }

  Actions melds(Cards held, const MeldLayout& layout) const {
    const Plane<Word> cards{Word{} + word_of(held.first()), Word{} + word_of(held.second())};
    Actions found = 0;
    for (int part = 0; part < kParts; ++part) {
      const Plane<Word> free = cards.without(served_[part]);
      const Word covered = free.both() | (free.any() & part_of(layout.singles, part));
      found |= Actions{zero_lanes(part_of(layout.faces, part) & ~covered)} << (kNativeLanes * part);
    }
    return found << id_of(Action::kDix);
  }

  // Gives the copies that it takes. A pass takes none.
  Cards lay_down(Action meld, const MeldShape& shape, const MeldLayout& layout) {
    Row firsts;
    for (std::size_t part = 0; part < kParts; ++part) {
      const Word word = served_[part].first;
      std::memcpy(&firsts[part * kNativeLanes], &word, sizeof word);
    }
    const Faces first = shape.faces & ~firsts[lane_of(meld)];
    const Cards copies(first, shape.faces & (~first | mask_if<Faces>(shape.is_double)));
    for (int part = 0; part < kParts; ++part) {
      const Word uses = part_of(layout.uses[id_of(meld) - kFaces], part);
      Plane<Word>& served = served_[part];
      if (meld == Action::kRun) [[unlikely]] {
        served = served | Plane<Word>{uses & word_of(copies.first()), uses & word_of(copies.second())};
      } else {
        // Within its own class each lane knows the copies, so the next trick need not wait for `copies`.
        served = served | Plane<Word>{uses, uses & (served.first | mask(meld >= Action::kDoubleAces))};
      }
    }
    return copies;
  }

 private:
  using Word = Vector<kNativeLanes>;
  static constexpr int kParts = kMelds / kNativeLanes;

  // A pass gets some lane too.
  static unsigned lane_of(Action meld) {
    return static_cast<unsigned>(id_of(meld) - id_of(Action::kDix)) % kMelds;
  }

  Cards served_for(Action meld) const {
    const unsigned lane = lane_of(meld);
    const Plane<Word>& plane = served_[lane / kNativeLanes];
    return {static_cast<Faces>(plane.first[lane % kNativeLanes]),
            static_cast<Faces>(plane.second[lane % kNativeLanes])};
  }

  std::array<Plane<Word>, kParts> served_{};  // in each meld's class
};

}  // namespace pinochle::simd
