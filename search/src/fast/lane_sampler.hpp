// Deals worlds in vector lanes. A lane's luck depends on its own seed alone, so results do not depend on
// how many lanes the processor has.
#pragma once

#include <array>

#include "common/word.hpp"
#include "fast/lane_sort.hpp"
#include "pinochle/sampler.hpp"

namespace pinochle::simd {

inline constexpr std::uint32_t kStreamStep = 0x9E3779B9;

// The top `bits` bits of the `index`th number of each seed's stream, by MurmurHash3's finaliser.
template <class Word>
Word random_bits(Word seeds, int index, int bits) {
  using Unsigned = typename VectorOf<kLanesOf<Word>>::Unsigned;
  Unsigned word = (Unsigned)seeds + static_cast<std::uint32_t>(index) * kStreamStep;
  word = (word ^ word >> 16) * 0x85EBCA6BU;
  word = (word ^ word >> 13) * 0xC2B2AE35U;
  return (Word)(word >> (32 - bits));
}

// The seeds of worlds `first` and on, whatever the width.
template <class Word>
Word lane_seeds(std::uint64_t luck, std::size_t first) {
  Word worlds{};
  for (int lane = 0; lane < kLanesOf<Word>; ++lane) worlds[lane] = static_cast<int>(first) + lane;
  return random_bits(worlds ^ static_cast<int>(luck), static_cast<int>(luck >> 32), 32);
}

// Stock's two words, each cut in half.
template <class Word>
using LaneStock = std::array<std::array<Word, 2>, 2>;
inline constexpr int kSlotsPerWord = 6;

// Adds the sampler's unseen cards, in random order, to the stock and to the opponent's hand.
// The shuffle sorts the cards by random keys.
template <class Word>
void deal_unseen(LaneStock<Word>& stock, Plane<Word>& opponent, const Sampler& sampler, Word seeds) {
  const std::span<const Card> unseen = sampler.unseen();
  const int count = static_cast<int>(unseen.size());
  if (count == 0) return;
  std::array<Word, Sampler::kMostUnseen> keys;
  for (int i = 0; i < count; ++i) keys[i] = random_bits(seeds, i, 26) << 5 | unseen[i].id();
  sort_lanes(keys, unseen.size());
  int next = 0;
  const int drawn = 2 * sampler.known().table.trick;
  // Unrolled from slot 0, so that each slot's word and shift are constants.
#pragma GCC unroll 24
  for (int slot = 0; slot < Stock::kUpcardSlot; ++slot) {
    if (slot < drawn) continue;
    stock[slot & 1][slot / 2 / kSlotsPerWord] |= (keys[next++] & 31) << (5 * (slot / 2 % kSlotsPerWord));
  }
  for (; next < count; ++next) opponent.add((Word{} + 1) << (keys[next] & 31));
}

// A Sampler that deals sixteen worlds at once, and hands them out one by one.
class LaneSampler {
 public:
  using Word = Vector<kNativeLanes>;
  // The face-down stock, and the opponent's hand.
  struct Group {
    LaneStock<Word> stock{};
    Plane<Word> held;
  };
  struct Dealt {
    const Group& group;
    unsigned lane;
  };

  explicit LaneSampler(const Position& position) : sampler_(position) {}

  const State& known() const { return sampler_.known(); }

  Dealt next(Rng& rng) {
    if (next_ == kWorlds) refill(rng);
    const unsigned world = next_++;
    return {groups_[world / kNativeLanes], world % kNativeLanes};
  }

  State operator()(Rng& rng) {
    const Dealt dealt = next(rng);
    const auto& [stock, held] = dealt.group;
    State world = known();
    const auto word = [&](int side, const std::array<Word, 2>& halves) {
      return world.stock.word(side) | halves[0][dealt.lane] |
             static_cast<std::uint64_t>(halves[1][dealt.lane]) << 30;
    };
    world.stock = Stock(word(0, stock[0]), word(1, stock[1]));
    world.hands[sampler_.opponent()].held = Cards(held.first[dealt.lane], held.second[dealt.lane]);
    return world;
  }

 private:
  static constexpr unsigned kWorlds = 16;

  void refill(Rng& rng) {
    const Plane<int> shown = plane_of(sampler_.known().hands[sampler_.opponent()].held);
    for (Group& group : groups_) {
      Word seeds{};
      for (int lane = 0; lane < kNativeLanes; ++lane) seeds[lane] = static_cast<int>(rng.next32());
      group = {{}, {Word{} + shown.first, Word{} + shown.second}};
      deal_unseen(group.stock, group.held, sampler_, seeds);
    }
    next_ = 0;
  }

  std::array<Group, kWorlds / kNativeLanes> groups_;
  Sampler sampler_;
  unsigned next_ = kWorlds;
};

}  // namespace pinochle::simd
