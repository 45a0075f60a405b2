// The rule options. docs/reference/rules.md gives the rules, their source and our rulings.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "pinochle/action.hpp"
#include "pinochle/options.hpp"

namespace pinochle {

// When a playoff reply that follows suit has to win.
enum class MustHead : std::uint8_t { kAlways, kTrumpLead };
// When card points count toward the target.
enum class Counting : std::uint8_t { kAtEnd, kRunning };

inline constexpr int kLastTrickPoints = 10;

// These keep every score within 16 bits.
inline constexpr int kMaxTarget = 30'000;
inline constexpr int kMaxMeldPoints = 2'000;
inline constexpr int kMaxCardPoints = 100;
// A target that no single deal reaches from zero.
inline constexpr int kNoTarget = 65'535;

// The defaults are the `standard` preset.
struct Rules {
  int target = 1000;
  std::array<int, kRanks> card_points = {0, 0, 5, 5, 10, 10};  // by Rank, so the nine comes first
  int dix = 10;
  int run = 150;
  int marriage = 20;
  int trump_marriage = 40;
  // Aces, kings, queens, jacks and pinochle, then their doubles: the order of the actions.
  std::array<int, 10> set_points = {100, 80, 60, 40, 40, 200, 160, 120, 80, 80};
  bool fresh_card = false;
  bool played_dix_scores = true;
  MustHead must_head = MustHead::kAlways;
  Counting counting = Counting::kAtEnd;
  bool free_dix = false;
  bool rounding = false;
  bool raise_pinochle = false;

  static Rules classic();
  static Rules american();
  // Reads `preset[:option=value,...]`. Throws std::invalid_argument.
  static Rules parse(std::string_view text);
  // The shortest text that `parse` reads back.
  std::string spec() const;
  // Every option, bound to this object.
  Options options();

  constexpr int points(Card card) const { return card_points[static_cast<int>(card.rank())]; }
  constexpr int points(Cards cards) const {
    int sum = 0;
    for (int rank = 0; rank < kRanks; ++rank) {
      sum += card_points[rank] * (cards & Cards::both_of(faces_of(static_cast<Rank>(rank)))).size();
    }
    return sum;
  }
  // What a pass, an exchange or a meld scores.
  constexpr int points(Action declaration, Suit trump) const {
    if (declaration >= Action::kAces) return set_points[id_of(declaration) - id_of(Action::kAces)];
    if (declaration > Action::kRun) return declaration == marriage_in(trump) ? trump_marriage : marriage;
    if (declaration == Action::kRun) return run;
    return declaration == Action::kPass ? 0 : dix;
  }

  // The same for all of them, counted from `pass`.
  constexpr std::array<int, kDeclarations> declaration_points(Suit trump) const {
    std::array<int, kDeclarations> all = {0, dix, dix, run, marriage, marriage, marriage, marriage};
    for (int i = 0; i < 10; ++i) all[id_of(Action::kAces) - kFaces + i] = set_points[i];
    all[id_of(marriage_in(trump)) - kFaces] = trump_marriage;
    return all;
  }

  // What the cards that a player has won count for, once the deal is played out.
  template <class Points>
  constexpr Points counted(Points points_won) const {
    return rounding ? (points_won + 3) / 10 * 10 : points_won;
  }

  // Whether both players draw after this action, unless it wins the match.
  constexpr bool leads_to_draw(Action action) const {
    return !is_play(action) && action != Action::kExchange && (action != Action::kDix || !free_dix);
  }

  bool operator==(const Rules&) const;
};

}  // namespace pinochle
