// Worlds that explain the opponent's latest actions: the belief network's view of their hand a few tricks
// ago, times the policy network's chance of all that they have done since.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <vector>

#include "belief/belief.hpp"
#include "pinochle/search/budget.hpp"

namespace pinochle {

// For a player whose turn it is, in the stock phase. The view needs its history. Keep one for each thread.
class Inference {
 public:
  static constexpr int kRecall = 3;  // more tricks cost time, and leave the chains too slow to mix

  // `recall` is the number of tricks to explain.
  Inference(Evaluator& evaluator, const View& view, int recall, Rng& rng, Poll poll = nullptr);

  // The next world of several Metropolis chains, which take turns. Close ones are not independent.
  State operator()(Rng& rng);
  // An estimate of each world's chance, given all the worlds that there are.
  std::vector<double> chances(std::span<const World> worlds, Rng& rng);
  // The share of this opponent's actions that the policy does not explain, judged by this deal so far.
  float noise_rate() const { return noise_rate_; }
  // The power to which the belief network's odds are raised. It knows only how the policy plays.
  float trust() const { return std::max(0.0F, 1 - kTrustLostPerNoise * noise_rate_); }

 private:
  static constexpr float kTrustLostPerNoise = 1.3F;

  struct Step {
    Event event;
    bool draws;
    Position before;  // the opponent's, but for their concealed cards
    Trail trail;      // up to then
  };

  // One way that the unseen cards may have gone. Any order of `cards` is one, unless it has the opponent
  // show a card before they hold it:
  //
  //   0            first_hand_      secrets_           cards_
  //   | concealed where  |  their draws  |  today's stock  |
  //   | the steps begin  |  since then   |                 |
  struct Particle {
    std::array<Card, kDeckSize> cards;
    Cards concealed;  // today
    float log_odds = 0;
  };

  // A choice that the opponent had in one particle.
  struct Question {
    std::size_t particle;
    const Step* step;
    Actions legal;
  };

  Particle trace_back(Cards concealed, std::span<const Step> steps, Rng& rng) const;
  bool ask(std::size_t index, Particle& particle, std::span<const Step> steps);
  void answer_questions();
  float chance_in(int question);
  void estimate_noise_rate(std::span<const Step> steps, std::span<const Cards> hands, Rng& rng);
  void judge(std::vector<Particle>& particles);
  void step(Rng& rng);

  Evaluator& evaluator_;
  Poll poll_;
  Rules rules_;
  Sampler sampler_;
  Cards unseen_;
  std::vector<Step> steps_;
  std::optional<Position> origin_;  // the player's own where the steps begin, unless that is the deal
  int first_hand_ = kHandSize;      // how many of a particle's cards were concealed there
  int secrets_ = 0;                 // those and the draws
  int cards_ = 0;                   // those and the stock
  float noise_rate_ = 0;
  std::vector<Particle> chains_;
  std::vector<Particle> proposals_;
  std::vector<Question> questions_;
  std::vector<Moment> moments_;  // one for each question
  std::vector<Logits> logits_;
  std::vector<Cards> first_hands_;  // one for each particle that is possible
  std::vector<float> log_odds_;
  std::size_t next_ = 0;
};

}  // namespace pinochle
