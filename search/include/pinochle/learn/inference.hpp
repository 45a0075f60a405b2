// Worlds that explain the opponent's latest actions: the belief network's view of their hand a few tricks
// ago, times the policy network's chance of all that they have done since.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <vector>

#include "pinochle/learn/belief.hpp"
#include "pinochle/search/budget.hpp"

namespace pinochle {

// For a player whose turn it is, in the stock phase. The view needs its history. Keep one for each thread.
class Inference {
 public:
  static constexpr int kRecall = 3;  // more tricks cost time, and leave the chains too slow to mix

  // `recall` is the number of tricks to explain.
  Inference(const Weights& weights, const View& view, int recall, Rng& rng, Poll poll = nullptr);

  // The next world of several Metropolis chains, which take turns. Close ones are not independent.
  State operator()(Rng& rng);
  // An estimate of each world's chance, given all the worlds that there are.
  std::vector<double> chances(std::span<const World> worlds, Rng& rng);
  // The share of this opponent's actions that the policy does not explain, judged by this deal so far.
  float whim() const { return whim_; }
  // The power to which the belief network's odds are raised. It knows only how the policy plays.
  float trust() const { return std::max(0.0F, 1 - 1.3F * whim_); }

 private:
  struct Step {
    Event event;
    bool draws;
    Position before;  // the opponent's, but for their concealed cards
  };

  // The opponent's concealed cards where the steps begin, then their draws, then today's stock.
  struct Story {
    std::array<Card, kDeckSize> cards;
    Cards concealed;  // today
    float log_odds = 0;
  };

  struct Question {
    std::size_t story;
    const Step* step;
    Actions legal;
  };

  Story tell_backward(Cards concealed, std::span<const Step> steps, Rng& rng) const;
  bool ask(std::size_t index, Story& story, std::span<const Step> steps);
  float chance_in(int question);
  void estimate_whim(std::span<const Step> steps, std::span<const Cards> hands, Rng& rng);
  void judge(std::vector<Story>& stories);
  void step(Rng& rng);

  const Weights& weights_;
  Poll poll_;
  Rules rules_;
  Sampler sampler_;
  Cards unseen_;
  std::vector<Step> steps_;
  std::optional<Clues> clues_;  // where the steps begin, unless that is the deal
  int first_hand_ = kHandSize;  // how many of a story's cards were concealed there
  int secrets_ = 0;             // those and the draws
  int cards_ = 0;               // those and the stock
  float whim_ = 0;
  std::vector<Story> chains_;
  std::vector<Story> proposals_;
  std::vector<Question> questions_;
  Pass actions_;
  Pass hands_;
  std::size_t next_ = 0;
};

}  // namespace pinochle
