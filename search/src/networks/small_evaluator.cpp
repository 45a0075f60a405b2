#include "networks/small_evaluator.hpp"

#include <algorithm>
#include <cstring>

#include "networks/choice.hpp"

namespace pinochle {
namespace {

// A batch goes through in slices whose activations stay in the cache.
constexpr std::size_t kSlice = 64;

template <class Work>
void in_slices(std::size_t size, Work work) {
  for (std::size_t first = 0; first < size; first += kSlice) work(first, std::min(kSlice, size - first));
}

// Each suit's head has its six cards and its marriage. Trump's also has the other declarations.
constexpr int kHeadOutputs = 24;
constexpr auto kOutputs = [] {
  std::array<std::array<std::uint8_t, kActions>, kSuits> outputs{};
  for (int trump = 0; trump < kSuits; ++trump) {
    const auto head = [trump](Suit suit) { return kHeadOutputs * slot_of(suit, static_cast<Suit>(trump)); };
    for (int id = 0, declaration = kRanks + 1; id < kActions; ++id) {
      const int married = id - id_of(Action::kMarriageClubs);
      if (id < kFaces) {
        outputs[trump][id] = head(Card(id).suit()) + id % kRanks;
      } else {
        outputs[trump][id] =
            married >= 0 && married < kSuits ? head(static_cast<Suit>(married)) + kRanks : declaration++;
      }
    }
  }
  return outputs;
}();

}  // namespace

int policy_output(Action action, Suit trump) { return kOutputs[static_cast<int>(trump)][id_of(action)]; }

void read_logits(std::span<const float> outputs, Suit trump, Logits& logits) {
  const auto copy = [&](Action first, int count) {
    std::memcpy(&logits[id_of(first)], &outputs[policy_output(first, trump)], count * sizeof(float));
  };
  for (const Suit suit : {Suit::kClubs, Suit::kDiamonds, Suit::kHearts, Suit::kSpades}) {
    copy(play_of(Card(Rank::kNine, suit)), kRanks);
    copy(marriage_in(suit), 1);
  }
  copy(Action::kPass, id_of(Action::kMarriageClubs) - id_of(Action::kPass));
  copy(Action::kAces, kActions - id_of(Action::kAces));
}

void SmallEvaluator::policy(std::span<const Moment> moments, std::span<Logits> logits) {
  in_slices(moments.size(), [&](std::size_t first, std::size_t count) {
    batch_.clear();
    for (const Moment& moment : moments.subspan(first, count)) describe(moment.position, batch_.add());
    weights_.policy.forward(batch_);
    for (int i = 0; i < batch_.size(); ++i)
      read_logits(batch_.outputs(i), moments[first + i].position.table.trump, logits[first + i]);
  });
  melds_.add_to(moments, kPointsPerLogOdds, logits);
}

void SmallEvaluator::value(std::span<const TracedState> worlds, std::span<float> margins) {
  in_slices(worlds.size(), [&](std::size_t first, std::size_t count) {
    value_slice(worlds.subspan(first, count), margins.subspan(first, count));
  });
  melds_.add_to(worlds, margins);
}

void SmallEvaluator::value_slice(std::span<const TracedState> worlds, std::span<float> margins) {
  batch_.clear();
  playoffs_.clear();
  for (const TracedState& world : worlds) {
    const State& state = world.state;
    if (!has_value(state.table)) continue;
    if (state.table.in_playoff()) {
      describe_playoff(state.hands[state.player()].held, state.hands[state.player() ^ 1].held,
                       state.table.trump, playoffs_.add());
    } else {
      describe_both_hands(state, world.gone, state.player() == marked_, batch_.add());
    }
  }
  weights_.value.forward(batch_);
  weights_.playoff.forward(playoffs_);
  int next_value = 0;
  int next_playoff = 0;
  for (std::size_t i = 0; i < worlds.size(); ++i) {
    const Table& table = worlds[i].state.table;
    margins[i] = 0;
    if (!has_value(table)) continue;
    const float own =
        table.in_playoff() ? playoffs_.outputs(next_playoff++)[0] : batch_.outputs(next_value++)[0];
    margins[i] = kPointsPerUnit * (table.player == 0 ? own : -own);
  }
}

void SmallEvaluator::belief(const Moment& moment, std::span<const Cards> guesses, std::span<float> log_odds) {
  const Clues clues(moment);
  in_slices(guesses.size(), [&](std::size_t first, std::size_t count) {
    batch_.clear();
    for (const Cards guess : guesses.subspan(first, count)) clues.describe(guess, batch_.add());
    weights_.belief.forward(batch_);
    for (int i = 0; i < batch_.size(); ++i) log_odds[first + i] = batch_.outputs(i)[0];
  });
}

std::unique_ptr<Evaluator> Weights::evaluator(const Rules& played) const {
  return std::make_unique<SmallEvaluator>(small_for(played), played);
}

}  // namespace pinochle
