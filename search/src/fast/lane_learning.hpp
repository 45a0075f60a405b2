// MAST, NAST and EPIC for Lanes. Unlike LearningRollout, they learn between batches of rollouts.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "fast/lane_play.hpp"

namespace pinochle::simd {

// A ranking of 24 slots, as five sets: those whose rank has bit 0, bit 1, and so on. The set of bit 4 is
// spread over the top bytes of the first three words.
using Ranking = Vector<4>;

// What the rollouts of one search have learnt: a Ranking for each player in each context, and then a
// stock of random ones. A row is a place among those.
class LearntRankings {
 public:
  static constexpr int kRandomRows = 512;

  // The rollouts of one thread since the last lesson: by place, the sum of their rewards in the upper half
  // of a word and their number in the lower. Integers add up alike in any order.
  struct Results {
    std::vector<std::uint64_t> by_place;
    std::int64_t sum = 0;
    std::int64_t count = 0;

    static constexpr float kUnitsPerReward = 256;
  };

  explicit LearntRankings(RolloutPolicy policy);

  RolloutPolicy policy() const { return policy_; }
  // Those that learn. The random ones follow.
  int rows() const { return rows_; }
  const Ranking* rankings() const { return rankings_.data(); }
  // A slot's place in a row is `slot * rows() + row`. Spare ones follow, for what is not to be learnt.
  Results no_results() const {
    return {std::vector<std::uint64_t>(static_cast<std::size_t>(rows_) * kFaces + kSpare)};
  }

  // Takes the results in, and empties them.
  void learn(std::span<Results> results);
  // By how much that slot's rollouts have beaten the average, for the row's player.
  float mean(int row, int slot) const {
    return sums_[slot * rows_ + row] / std::max(counts_[slot * rows_ + row], 1.0F);
  }

  // As many as a vector of rollouts has steps.
  static constexpr int kSpare = 5 * kStockTricks + 2 * kHandSize;

 private:
  void rank();

  RolloutPolicy policy_;
  int rows_;
  std::vector<Ranking> rankings_;
  std::vector<float> sums_, counts_;  // by place
  std::int64_t sum_ = 0;
  std::int64_t count_ = 0;
};

// Takes the best legal slot by the ranking of its player and context, or with the chance `epsilon` by a
// random ranking. With the same seed, a player gets the same one in the same trick, leading or not.
class LearningPolicy {
 public:
  using Word = NativeWord;

  LearningPolicy(const LearntRankings& learnt, double epsilon)
      : rankings_(learnt.rankings()),
        rows_(learnt.rows()),
        policy_(learnt.policy()),
        threshold_(static_cast<int>(epsilon * (1 << kChanceBits))) {}

  void restart(Word seeds) {
    seeds_ = seeds;
    previous_ = Word{} + kActions;
    steps_ = 0;
  }

  template <int Usual, bool Ragged>
  Word choose(const auto& lanes, Word legal, int trick, Turn turn) {
    if (Usual == 1 || (Ragged && !any_lane(legal))) return legal;
    const Word seats = lanes.seats(turn);
    const Word row = 2 * context(lanes.led(), trick, turn) - seats;
    const Word luck = luck_of(seeds_, seats, trick, turn);
    const Word random_row = rows_ + (luck & (LearntRankings::kRandomRows - 1));
    const Word chosen = best(luck >> kRowBits < threshold_ ? random_row : row, legal);
    const Word slot = place_of_bit(chosen);
    // Each spare place serves once, so that adding to one need not wait for the last time.
    places_[steps_] = (legal & (legal - 1)) == 0 ? Word{} + (rows_ * kFaces + steps_) : slot * rows_ + row;
    ++steps_;
    if (policy_ == RolloutPolicy::kNast)
      previous_ = legal == 0 ? previous_ : slot + (turn >= kDeclaration ? kFaces : 0);
    return chosen;
  }

  // One for each of the first lanes.
  void record(std::span<const Outcome> outcomes, LearntRankings::Results& results) const;

  static constexpr int kChanceBits = 16;
  static constexpr int kRowBits = std::countr_zero(unsigned{LearntRankings::kRandomRows});
  static Word luck_of(Word seeds, Word seats, int trick, Turn turn) {
    using Unsigned = VectorOf<kNativeLanes>::Unsigned;
    const auto own = (Word)((Unsigned)seeds + ((Unsigned)seats & kStreamStep));
    return random_bits(own, 4 * trick + (turn >= kDeclaration ? 2 : 0), kChanceBits + kRowBits);
  }

  // The contexts of cards come first, and then those of declarations.
  static constexpr int contexts(RolloutPolicy policy) {
    return policy == RolloutPolicy::kMast   ? 2
           : policy == RolloutPolicy::kNast ? 2 * (kActions + 1)
                                            : 2 * (kFaces + 1) + 1;
  }

 private:
  Word context(Word led, int trick, Turn turn) const {
    const int declares = turn >= kDeclaration ? 1 : 0;
    if (policy_ == RolloutPolicy::kMast) return Word{} + declares;
    if (policy_ == RolloutPolicy::kNast) return previous_ + declares * (kActions + 1);
    if (declares == 1) return Word{} + 2 * (kFaces + 1);
    // An empty lane has led nothing.
    const Word card = turn == kReply ? larger(place_of_bit(led), Word{}) : Word{} + kFaces;
    return card + (trick >= kStockTricks ? kFaces + 1 : 0);
  }

  // Keeps the slots whose rank has the highest bit, if there are any, and so on down.
  Word best(Word rows, Word legal) const {
    const std::array<Word, 4> sets = gather_quads(rankings_, rows);
    const Word highest = (sets[0] >> 24 & 0xFF) | (sets[1] >> 16 & 0xFF00) | (sets[2] >> 8 & 0xFF0000);
    for (const Word set : {highest, sets[3], sets[2], sets[1], sets[0]})
      legal = (legal & set) == 0 ? legal : legal & set;
    return legal;
  }

  Word seeds_{};
  Word previous_{};
  std::array<Word, LearntRankings::kSpare> places_;
  const Ranking* rankings_;
  int rows_;
  RolloutPolicy policy_;
  int threshold_;
  int steps_ = 0;
};

}  // namespace pinochle::simd
