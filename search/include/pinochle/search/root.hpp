// Root rules: which root actions are tried next in shared worlds, and which one is played in the end.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>

#include "pinochle/search/budget.hpp"
#include "pinochle/search/comparison.hpp"

namespace pinochle {

// Some root actions, each to be tried in the same new worlds until one of the limits is reached.
struct Round {
  std::uint64_t actions = 0;  // none ends the search
  int worlds = 0;             // zero means no limit but the search's own
  double ms = 0;              // the same
};

// One object serves one search.
class RootRule {
 public:
  virtual ~RootRule() = default;

  // `timer` spends the budget of the whole search.
  virtual Round next(const Comparison& found, const Timer& timer) = 0;
  virtual int best(const Comparison& found) const = 0;
  // A target for a learner. Unless overridden, all of it is on the best action.
  virtual ByAction policy(const Comparison& found) const;
};

// Asks the rule for rounds while the budget lasts. `play(actions, budget)` adds a round's rollouts to
// `found`.
SearchResult run_rounds(RootRule& rule, Comparison& found, const Budget& budget,
                        const std::function<void(std::uint64_t, const Budget&)>& play);

// Sequential halving (Karnin, Koren and Somekh 2013). Each round gets an equal part of the budget, and the
// better half of its actions go on. As in mctx, the last two share whatever rounding has left over.
class SequentialHalving : public RootRule {
 public:
  Round next(const Comparison& found, const Timer& timer) override;
  int best(const Comparison& found) const final;

 protected:
  // Only the `considered` actions with the best scores enter the first round.
  explicit SequentialHalving(int considered) : considered_(considered) {}

  // The higher the better. The scores of actions that have been dropped are not read.
  virtual ByAction scores(const Comparison& found) const = 0;

  std::uint64_t remaining_ = 0;
  int leader_ = -1;  // after the last round that has ended, or before the first

 private:
  int considered_;
  int rounds_ = 0;
  int round_ = 0;
};

// What is believed of the root actions before any rollout, in rewards. One action's gain over another is
// normal, around the difference of their values.
struct NormalPrior {
  ByAction values{};
  double spread = 0;          // that gain's standard deviation between actions of equal value
  double spread_per_gap = 0;  // what each unit between their values adds to it
  // Where the paired differences are large, the variance is at least this share of their mean square.
  double share_of_squares = 0;
  double rollout_error = 0;  // the standard error in a mean gain that no number of worlds takes away
  // An action that trails the leader by so many standard errors is dropped. A lone leader ends the search.
  double confidence = 2;
};

struct HalvingOptions {
  int considered = kMostActions;
  std::optional<NormalPrior> prior = std::nullopt;
  bool halves = true;  // if not, one round tries every action in every world
};

// Ranks the actions by their mean paired gain over the leader, or with a prior by its posterior mean.
class Halving final : public SequentialHalving {
 public:
  explicit Halving(const HalvingOptions& options = {})
      : SequentialHalving(options.halves ? options.considered : kMostActions), options_(options) {}

  Round next(const Comparison& found, const Timer& timer) override;

  // Each action's odds against the best one are about the odds that it is really the better of the two.
  ByAction policy(const Comparison& found) const override;

  struct Estimate {
    double mean = 0;
    double error = 0;  // the standard error that more worlds would take away
  };
  Estimate gain(const Comparison& found, int action, int over) const;

 private:
  ByAction scores(const Comparison& found) const override;

  HalvingOptions options_;
};

// The names and the defaults are mctx's.
struct GumbelOptions {
  ByAction logits{};                           // the logs of the prior's chances, plus any constant
  std::optional<double> value = std::nullopt;  // an estimate of the root's reward, for untried actions
  int considered = 16;
  double gumbel_scale = 1;  // zero takes the likeliest actions instead of a sample
  double value_scale = 0.1;
  double maxvisit_init = 50;
};

// Halves a sample from the prior, drawn without replacement (Danihelka, Guez, Schrittwieser and Silver 2022).
// It departs from the paper in that an action's value comes from paired differences.
class Gumbel final : public SequentialHalving {
 public:
  Gumbel(const GumbelOptions& options, Rng& rng);

  // The improved policy: the softmax of the logits plus the scaled values.
  ByAction policy(const Comparison& found) const override;

 private:
  ByAction scores(const Comparison& found) const override;
  ByAction improved_logits(const Comparison& found) const;

  GumbelOptions options_;
  ByAction noise_{};
};

}  // namespace pinochle
