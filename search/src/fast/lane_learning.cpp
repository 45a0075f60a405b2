#include "fast/lane_learning.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

namespace pinochle::simd {
namespace {

// Rows come in whole vectors of any width.
constexpr int kRowsTogether = 16;

using Floats = VectorOf<kNativeLanes>::Floats;

Floats floats_at(const std::vector<float>& all, int first) {
  Floats some;
  std::memcpy(&some, &all[first], sizeof some);
  return some;
}

void add_at(std::vector<float>& all, int first, Floats more) {
  more += floats_at(all, first);
  std::memcpy(&all[first], &more, sizeof more);
}

// The lower or the upper halves of 64-bit words.
template <int Half>
NativeWord halves_of(NativeWord a, NativeWord b) {
  static_assert(std::endian::native == std::endian::little);
  return [&]<int... Lane>(std::integer_sequence<int, Lane...>) {
    return __builtin_shufflevector(a, b, (2 * Lane + Half)...);
  }(std::make_integer_sequence<int, kNativeLanes>());
}

// Adds a slot to the four words of a Ranking, or of a vector of them.
template <class Words, class Word>
void give_rank(Words& sets, int slot, Word rank) {
  for (int bit = 0; bit < 4; ++bit) sets[bit] |= (rank >> bit & 1) << slot;
  sets[slot / 8] |= (rank >> 4) << (24 + slot % 8);
}

const std::vector<Ranking>& random_rankings() {
  static const std::vector<Ranking> rankings = [] {
    std::vector<Ranking> all(LearntRankings::kRandomRows);
    std::array<int, kFaces> ranks{};
    std::iota(ranks.begin(), ranks.end(), 0);
    Rng rng(0);
    for (Ranking& ranking : all) {
      rng.shuffle(ranks);
      for (int slot = 0; slot < kFaces; ++slot) give_rank(ranking, slot, ranks[slot]);
    }
    return all;
  }();
  return rankings;
}

}  // namespace

LearntRankings::LearntRankings(RolloutPolicy policy)
    : policy_(policy),
      rows_((2 * LearningPolicy::contexts(policy) + kRowsTogether - 1) / kRowsTogether * kRowsTogether),
      rankings_(rows_),
      sums_(static_cast<std::size_t>(rows_) * kFaces),
      counts_(sums_) {
  rankings_.insert(rankings_.end(), random_rankings().begin(), random_rankings().end());
  rank();
}

void LearntRankings::learn(std::span<Results> results) {
  std::vector<std::uint64_t>& all = results.front().by_place;
  for (Results& one : results) {
    sum_ += std::exchange(one.sum, 0);
    count_ += std::exchange(one.count, 0);
    for (std::size_t place = 0; place < all.size() && &one != results.data(); ++place)
      all[place] += std::exchange(one.by_place[place], 0);
  }
  const auto average = static_cast<float>(static_cast<double>(sum_) / static_cast<double>(count_));
  Floats signs{};  // a row's player is its lowest bit
  for (int lane = 0; lane < kNativeLanes; ++lane)
    signs[lane] = reward_for(lane & 1, 1 / Results::kUnitsPerReward);
  for (int first = 0; first < rows_ * kFaces; first += kNativeLanes) {
    std::array<NativeWord, 2> both;
    std::memcpy(both.data(), &all[first], sizeof both);
    const Floats counts = __builtin_convertvector(halves_of<0>(both[0], both[1]), Floats);
    const Floats sums = __builtin_convertvector(halves_of<1>(both[0], both[1]), Floats);
    add_at(counts_, first, counts);
    add_at(sums_, first, signs * (sums - counts * average));
  }
  std::ranges::fill(all, 0);
  rank();
}

// A slot's rank is the number of slots below it.
void LearntRankings::rank() {
  for (int first = 0; first < rows_; first += kNativeLanes) {
    std::array<NativeWord, kFaces> keys;
    for (int slot = 0; slot < kFaces; ++slot) {
      const auto bits = (NativeWord)(floats_at(sums_, slot * rows_ + first) /
                                     larger(floats_at(counts_, slot * rows_ + first), Floats{} + 1));
      // As `detail::sortable`. Of about equal means, the higher slot's counts as higher.
      keys[slot] = ((bits ^ (bits >> 31 & INT32_MAX)) & -32) | slot;
    }
    std::array<NativeWord, 4> sets{};
    for (int slot = 0; slot < kFaces; ++slot) {
      NativeWord rank{};
#pragma GCC unroll 24
      for (const NativeWord& other : keys) rank -= other < keys[slot];
      give_rank(sets, slot, rank);
    }
    for (int lane = 0; lane < kNativeLanes; ++lane)
      rankings_[first + lane] = Ranking{sets[0][lane], sets[1][lane], sets[2][lane], sets[3][lane]};
  }
}

void LearningPolicy::record(std::span<const Outcome> outcomes, LearntRankings::Results& results) const {
  // Keeps the sums of a batch within 32 bits.
  constexpr float kMostReward = 64;
  std::uint64_t* const by_place = results.by_place.data();
  for (std::size_t lane = 0; lane < outcomes.size(); ++lane) {
    const std::int64_t units = std::lrint(std::clamp(outcomes[lane].reward, -kMostReward, kMostReward) *
                                          LearntRankings::Results::kUnitsPerReward);
    results.sum += units;
    ++results.count;
    const std::uint64_t result = static_cast<std::uint64_t>(units) << 32 | 1;
#pragma GCC unroll 4
    for (const Word& places : std::span(places_).first(steps_))
      by_place[static_cast<unsigned>(places[lane])] += result;
  }
}

}  // namespace pinochle::simd
