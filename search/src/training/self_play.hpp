// Plays a batch of deals in lockstep, and works out the gradients that they give.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "networks/choice.hpp"
#include "networks/small_evaluator.hpp"
#include "pinochle/search/game.hpp"
#include "pinochle/search/solver.hpp"
#include "rollouts/greedy.hpp"
#include "training/trainer.hpp"

namespace pinochle {

struct SolvedPlayoff {
  Cards leader;
  Cards other;
  Suit trump = Suit::kClubs;
  int margin = 0;  // the leader's
};

// What a learner plays against, when not itself.
class FrozenOpponent {
 public:
  // `greedy`, unless the plan names a policy.
  FrozenOpponent(const TrainingPlan& plan, const Rules& rules);
  Action act(const Moment& moment);

 private:
  Rules rules_;
  std::unique_ptr<Evaluator> policy_;
  std::vector<Greedy> greedy_;  // by trump
};

class SelfPlay {
 public:
  SelfPlay(const TrainingPlan& plan, const Weights& weights);

  // `temperature`, in points, is the weight of the policy's entropy. The playoff network learns from
  // `playoffs`, which earlier batches have solved.
  void play(std::uint64_t seed, float temperature, std::span<const SolvedPlayoff> playoffs);

  Weights& gradient() { return gradient_; }
  const std::vector<SolvedPlayoff>& solved() const { return solved_; }

 private:
  // One of the learner's decisions. Values are player 0's final margin.
  struct Step {
    TracedState after;
    float expected;  // over the policy's actions
    float chosen;    // of `after`
  };

  struct Run : TracedState {
    int learner = -1;  // -1 for both players
    std::vector<Step> steps;
  };

  struct Choice {
    Run* run;
    Chances chances;
    Action action;
    Actions valued;
    std::size_t first_value;
  };

  bool reach_decision(Run& run);
  void decide(std::vector<Run*>& runs, float temperature, Rng& rng);
  void learn_policy(const Choice& decision, std::span<float> outputs, float temperature);
  void add_belief_examples(const Run& run, Rng& rng);
  void learn_belief();
  void learn_values();
  void learn_playoffs(std::span<const SolvedPlayoff> playoffs, Rng& rng);
  void fit(const Network& network, std::span<const float> targets, Network& gradient);

  bool self_play_;
  Rules rules_;
  const Weights& weights_;
  Weights gradient_;
  SmallEvaluator evaluator_;
  FrozenOpponent opponent_;
  Solver solver_;
  Minibatch batch_;
  Minibatch hands_;  // in twos: the opponent's true hand, then a false one
  std::array<Run, Trainer::kDealsPerShard> runs_;
  std::vector<Choice> decisions_;
  std::vector<TracedState> afters_;
  std::vector<float> values_;
  std::vector<SolvedPlayoff> solved_;
};

}  // namespace pinochle
