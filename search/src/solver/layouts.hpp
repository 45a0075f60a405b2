// How one suit lies between the two hands, and every way in which it is worth playing.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "pinochle/cards.hpp"
#include "pinochle/rules.hpp"
#include "solver/moves.hpp"

namespace pinochle::solver {

// Both players' cards in one suit, moved down to clubs.
struct Holding {
  Cards mine;
  Cards theirs;
};

using LayoutId = std::uint16_t;

// A card, or a lead and its reply, leaving the suit.
struct Step {
  LayoutId next = 0;  // as the winner of the trick sees it
  std::int16_t score = 0;
  bool lost = false;       // by the leader
  bool last_reply = true;  // to this lead
};

// A stretch of the steps that all layouts share.
struct Steps {
  std::uint32_t first : 24 = 0;
  std::uint32_t size : 8 = 0;
};

// All holdings with the same order of owners and points, as one player ("I") sees them.
struct Layout {
  Steps tricks;           // I lead and they follow, with the replies to a lead side by side
  Steps trump_tricks;     // the same where they have to head the trick under any rules
  Steps wins;             // my card takes a trick of another suit, or one that they cannot follow
  Steps losses;           // my card falls to such a trick
  LayoutId turned = 0;    // as they see it
  std::uint8_t mine = 0;  // cards
  std::uint8_t theirs = 0;
};

// Builds layouts when first asked for them. A layout's steps lead only to lower ids.
class Layouts {
 public:
  explicit Layouts(const Rules& rules);

  LayoutId find(Holding holding);
  int size() const { return static_cast<int>(layouts_.size()); }
  const Layout& operator[](LayoutId id) const { return layouts_[id]; }
  std::span<const Step> operator[](Steps steps) const { return {steps_.data() + steps.first, steps.size}; }

 private:
  std::uint64_t signature(Holding holding) const;
  LayoutId add(Holding holding);
  Layout build(Holding holding);
  Steps tricks(Holding holding, MustHead must_head);
  Steps lone_cards(Holding holding, bool lost);
  Faces worth_playing(Holding holding, Faces legal, Faces winners, Faces losers) const;
  Steps keep(std::span<const Step> steps);
  int score(int rank) const { return kScorePerPoint * card_points_[rank]; }

  std::array<int, kRanks> card_points_;
  MustHead must_head_;
  std::vector<Layout> layouts_;
  std::vector<Step> steps_;
  std::vector<LayoutId> by_holding_;
  std::unordered_map<std::uint64_t, LayoutId> by_signature_;
};

}  // namespace pinochle::solver
