// Which concealed cards the opponent is likely to hold, by the belief network.
#pragma once

#include <span>
#include <vector>

#include "pinochle/learn/weights.hpp"
#include "pinochle/sampler.hpp"
#include "pinochle/view.hpp"

namespace pinochle {

// Trades one of the `concealed` cards for one of the other `unseen` cards, both chosen uniformly.
inline Cards swap_one(Cards concealed, Cards unseen, Rng& rng) {
  if (concealed.empty()) return concealed;
  const Card drawn(rng.pick((unseen - concealed).bits()) % 32);
  concealed.remove(Card(rng.pick(concealed.bits()) % 32));
  concealed.add(drawn);
  return concealed;
}

// For a player whose turn it is, in the stock phase. Keep one for each thread.
class Belief {
 public:
  // The share of worlds that are dealt uniformly all the same, against opponents unlike those of training.
  static constexpr float kFloor = 0.1F;

  Belief(const Weights& weights, const Position& position, const History& history);

  // The chance of each world, given all the worlds that there are.
  std::vector<double> chances(std::span<const World> worlds);
  // The next world of several Metropolis chains, which take turns. Close ones are not independent.
  State operator()(Rng& rng);

 private:
  struct Guess {
    Cards concealed;
    float log_odds = 0;
  };

  void judge(std::vector<Guess>& guesses);
  void start(Rng& rng);
  void step(Rng& rng);

  const Network& network_;
  Sampler sampler_;
  Clues clues_;
  Cards unseen_;
  Pass pass_;
  std::vector<Guess> chains_;
  std::vector<Guess> proposals_;
  std::size_t next_ = 0;
};

}  // namespace pinochle
