// The exact value of a playoff, under any `card_points` and `must_head`.
//
// A suit is reduced to the order of its cards' owners and points, so holdings that play alike share an id
// (layouts.hpp). Each suit is solved as a small game of its own, and the four add up to a floor for each
// player (floors.hpp). A null-window search with a table of bounds then goes a whole trick at a time
// (search.hpp), and MTD(f) closes in on the value.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <memory>
#include <vector>

#include "pinochle/cards.hpp"
#include "pinochle/rules.hpp"
#include "pinochle/search/playoff.hpp"

namespace pinochle {

// Keep one for each thread: it remembers what it has proved, which speeds up later calls and never changes
// their results.
//
// Points are always those that `Playoff::leader` takes from the remaining tricks under best play, with the
// trick in progress and the last trick's 10. A playoff must be one that can occur: no card more than twice,
// and hands of equal size, at most 12, counting the card led.
class Solver {
 public:
  struct Outcome {
    int points = 0;
    bool last_trick = false;  // whether the leader takes it
    auto operator<=>(const Outcome&) const = default;
  };

  explicit Solver(const Rules& rules);
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  Solver(Solver&& other) noexcept;
  Solver& operator=(Solver&& other) noexcept;
  ~Solver();

  // Forgets what was proved only if `card_points` or `must_head` differ.
  void set_rules(const Rules& rules);

  int points(const Playoff& playoff);
  // The same result, sooner if the guess is close.
  int points(const Playoff& playoff, int guess);
  // Best play when each player, among lines of equal points, wants the last trick.
  Outcome outcome(const Playoff& playoff);
  // The points after each legal card of the player to move, and -1 for other cards.
  std::array<int, kFaces> action_points(const Playoff& playoff);
  // The lowest in id of the best cards for the player to move, who must hold a card.
  Card best(const Playoff& playoff);
  // The `best` cards of both players, to the end of the deal.
  std::vector<Card> line(const Playoff& playoff);

  // How many positions all calls so far have visited.
  std::uint64_t positions() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace pinochle
