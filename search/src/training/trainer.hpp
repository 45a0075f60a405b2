// Learns the small networks by self-play. Each step plays 96 deals in lockstep, and makes one Adam update.
//
// The policy ascends the value network's estimate of every plausible action, plus an entropy bonus that falls
// from 3 points to 0.4. The value network learns by TD(0.7), with the luck of the policy's own choices taken
// out. The playoff network learns from the one deal in six that is solved, and stands in for the solver in
// the rest. The belief network learns to tell the true hand from one with a few cards swapped for unseen
// ones. Swaps are symmetric, so its output converges to the log of the true odds.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "networks/weights.hpp"
#include "pinochle/search/budget.hpp"

namespace pinochle {

struct TrainingPlan {
  Rules rules;
  std::uint64_t seed = 0;
  std::uint64_t deals = 0;  // in all: the learning rate and the exploration fall to their floors by then
  // To learn a best response, name a frozen opponent: a policy, or `greedy`.
  std::shared_ptr<const Weights> frozen_policy;
  bool frozen_greedy = false;
  std::shared_ptr<const Weights> start;  // random weights without it

  bool is_self_play() const { return !frozen_policy && !frozen_greedy; }
};

// The same plan gives the same weights on one instruction set, with one thread or two, resumed or not.
class Trainer {
 public:
  static constexpr int kShards = 2;
  static constexpr int kDealsPerShard = 48;

  explicit Trainer(const TrainingPlan& plan);
  Trainer(const Trainer&) = delete;
  Trainer& operator=(const Trainer&) = delete;
  ~Trainer();

  // Plays whole batches until at least `deals` have been played in all.
  void train_until(std::uint64_t deals, int threads = 1, const Poll& poll = nullptr);
  const Weights& weights() const;

  // The policy's margin a deal in each mirrored pair, against the frozen opponent or else `greedy`, with
  // both sides' playoffs solved. The decks are the same each time, and not those of training.
  std::vector<double> measure(int pairs, const Poll& poll = nullptr) const;

  std::string checkpoint() const;
  // Throws std::invalid_argument for a damaged checkpoint, or one of another plan.
  void resume(std::string_view checkpoint);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace pinochle
