// What the networks are told about a position, as lists of the inputs that are on.
#pragma once

#include <array>
#include <cstdint>

#include "pinochle/search/evaluator.hpp"

namespace pinochle {

// Suits are listed by slot: trump is slot 0, and the three plain suits share their weights.
constexpr int slot_of(Suit suit, Suit trump) { return static_cast<int>(suit) ^ static_cast<int>(trump); }

struct Features {
  class List {
   public:
    void add(int input) { inputs_[size_++] = static_cast<std::uint16_t>(input); }
    void clear() { size_ = 0; }
    const std::uint16_t* begin() const { return inputs_.data(); }
    const std::uint16_t* end() const { return inputs_.data() + size_; }

   private:
    std::array<std::uint16_t, 63> inputs_{};
    std::uint16_t size_ = 0;
  };

  std::array<List, kSuits> suits;
  List shared;  // seen by every suit
};

extern const int kStockInputs;
extern const int kPlayoffInputs;
extern const int kBeliefInputs;

// A stock-phase position, from what its player knows.
void describe(const Position& position, Features& features);
// A stock-phase state with both hands but not the order of the stock, for the player to act.
// `marked` tells the two players apart where they follow different policies.
void describe_both_hands(const State& state, Cards gone, bool marked, Features& features);
// The first lead of the playoff, for the leader.
void describe_playoff(Cards leader, Cards other, Suit trump, Features& features);

// What the opponent has led, discarded and passed, as seen from a stock-phase position.
class Clues {
 public:
  explicit Clues(const Moment& moment);
  // The position and the clues, with a guess at the opponent's concealed cards.
  void describe(Cards concealed, Features& features) const;

 private:
  Position position_;
  Cards unseen_;
  Features clues_;
};

}  // namespace pinochle
