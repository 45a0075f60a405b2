#include "agents/parts/root_rules.hpp"

#include <algorithm>
#include <cmath>

#include "networks/choice.hpp"

namespace pinochle {
namespace {

// In points. These four were fitted to the gains that long rollouts find over the policy's favourite.
constexpr double kSpreadAtFirst = 2;
constexpr double kSpreadPerSquaredTrick = 0.05;  // it errs more when there is more to know of the other hand
constexpr double kSpreadPerGap = 0.4;
constexpr double kRolloutError = 1.5;
// Where a match hangs on one card, differences are large and a policy that was trained for points says
// little. Not fitted: it binds only where the differences are 14 times the spread or more.
constexpr double kShareOfSquares = 0.005;
// Not fitted: it makes three rounds of halving.
constexpr int kConsideredWithPrior = 6;

// The log of each action's odds against the favourite, and its expected gain in rewards.
struct Opinion {
  ByAction logits{};
  ByAction gains{};
};

Opinion opinion_of(const Decision& decision) {
  const Moment moment = {decision.position, &decision.trail};
  const std::optional<Advantages> given = decision.turn.model->advantages(moment, decision.game.rules());
  // The large policy's points are its logits too.
  const Logits logits = given ? given->points : logits_at(*decision.evaluator(), moment);
  const double point = reward_of_point(decision);
  const float top = logits[id_of(likeliest(logits, decision.allowed))];
  Opinion opinion;
  for (const int id : BitsOf(decision.allowed)) {
    opinion.logits[id] = logits[id] - top;
    opinion.gains[id] = (given ? given->reward_per_point.value_or(point) : point) *
                        std::max((given ? 1 : kPointsPerLogOdds) * opinion.logits[id], double{kWorstGain});
  }
  return opinion;
}

// So many of the likeliest actions, and any that the policy cannot tell from the last of them.
int with_ties(const ByAction& logits, Actions actions, int likeliest) {
  int count = 0;
  for (const int id : BitsOf(actions)) {
    int likelier = 0;
    for (const int other : BitsOf(actions)) likelier += logits[other] > logits[id] ? 1 : 0;
    count += likelier < likeliest ? 1 : 0;
  }
  return count;
}

}  // namespace

double reward_of_point(const Decision& decision) {
  constexpr float kShift = 60;     // points, either way, over which the slope is taken
  constexpr float kLeast = 1e-4F;  // for a match that is as good as decided
  const Table& table = decision.position.table;
  const PinochleGame& game = decision.game;
  return std::max((game.estimate(table, kShift) - game.estimate(table, -kShift)) / (2 * kShift), kLeast);
}

std::unique_ptr<RootRule> gumbel_for(const Decision& decision, const SearchOptions& options,
                                     const ByAction& logits, std::optional<double> value) {
  GumbelOptions gumbel = {.logits = logits, .value = value};
  if (options.considered > 0) gumbel.considered = options.considered;
  // One rollout each is the least that a round can do.
  if (options.iterations > 0) gumbel.considered = std::min(gumbel.considered, options.iterations);
  Rng rng(~decision.seed);
  return std::make_unique<Gumbel>(gumbel, rng);
}

std::unique_ptr<RootRule> root_rule_for(const Decision& decision, const SearchOptions& options, bool covers) {
  const Table& table = decision.position.table;
  const bool has_prior = options.prior && !table.in_playoff();
  const Opinion opinion = has_prior ? opinion_of(decision) : Opinion();
  if (options.root == RootChoice::kGumbel) return gumbel_for(decision, options, opinion.logits);
  HalvingOptions halving = {.halves = !covers};
  if (has_prior) {
    const double point = reward_of_point(decision);
    halving.considered = with_ties(opinion.logits, decision.allowed,
                                   options.considered > 0 ? options.considered : kConsideredWithPrior);
    halving.prior = {.values = opinion.gains,
                     .spread = (kSpreadAtFirst + kSpreadPerSquaredTrick * table.trick * table.trick) * point,
                     .spread_per_gap = kSpreadPerGap,
                     .share_of_squares = kShareOfSquares,
                     .rollout_error = kRolloutError * point};
  }
  return std::make_unique<Halving>(halving);
}

}  // namespace pinochle
