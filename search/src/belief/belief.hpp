// Which concealed cards the opponent is likely to hold, by the belief network.
#pragma once

#include <span>
#include <vector>

#include "pinochle/sampler.hpp"
#include "pinochle/search/evaluator.hpp"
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

  Belief(Evaluator& evaluator, const Position& position, const Trail& trail);

  // The chance of each world, given all the worlds that there are.
  std::vector<double> chances(std::span<const World> worlds);
  // The next world of several Metropolis chains, which take turns. Close ones are not independent.
  State operator()(Rng& rng);

 private:
  // Guesses at the opponent's concealed cards.
  struct Guesses {
    std::vector<Cards> hands;
    std::vector<float> log_odds;
  };

  void evaluate(Guesses& guesses);
  void start(Rng& rng);
  void step(Rng& rng);

  Evaluator& evaluator_;
  Position position_;
  Trail trail_;
  Sampler sampler_;
  Cards unseen_;
  Guesses chains_;
  Guesses proposals_;
  std::size_t next_ = 0;
};

}  // namespace pinochle
