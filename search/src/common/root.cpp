#include "pinochle/search/root.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace pinochle {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

constexpr std::uint64_t only(int action) { return std::uint64_t{1} << action; }

// Of equal scores, `preferred` wins, and else the lowest action.
int highest(const ByAction& scores, std::uint64_t actions, int preferred) {
  int best = preferred >= 0 && (actions & only(preferred)) != 0 ? preferred : std::countr_zero(actions);
  for (const int action : BitsOf(actions)) best = scores[action] > scores[best] ? action : best;
  return best;
}

ByAction softmax_of(const ByAction& logits, std::uint64_t actions) {
  const double top = logits[highest(logits, actions, -1)];
  ByAction chances{};
  double sum = 0;
  for (const int action : BitsOf(actions)) sum += chances[action] = std::exp(logits[action] - top);
  for (double& chance : chances) chance /= sum;
  return chances;
}

}  // namespace

ByAction RootRule::policy(const Comparison& found) const {
  ByAction chances{};
  chances[best(found)] = 1;
  return chances;
}

SearchResult run_rounds(RootRule& rule, Comparison& found, const Budget& budget,
                        const std::function<void(std::uint64_t, const Budget&)>& play) {
  const Timer timer(budget);
  const std::int64_t limit = budget.iterations > 0 ? budget.iterations : Budget::kMostIterations;
  for (std::int64_t done = 0; done == 0 || (done < limit && !timer.is_late()); done = found.iterations()) {
    const Round round = rule.next(found, timer);
    if (round.actions == 0) break;
    Budget part = timer.rest();
    const std::int64_t wanted = std::int64_t{round.worlds} * count_bits(round.actions);
    part.iterations = static_cast<int>(wanted > 0 ? std::min(wanted, limit - done) : limit - done);
    if (round.ms > 0) part.ms = part.ms > 0 ? std::min(part.ms, round.ms) : round.ms;
    play(round.actions, part);
    if (found.iterations() == done) break;  // the worlds have run out
  }
  SearchResult result = found.result(rule.best(found));
  result.policy = rule.policy(found);
  return result;
}

Round SequentialHalving::next(const Comparison& found, const Timer& timer) {
  const ByAction all = scores(found);
  const std::uint64_t before = round_ == 0 ? found.actions() : remaining_;
  const int width = round_ == 0 ? considered_ : std::max(2, count_bits(before) / 2);
  leader_ = highest(all, before, leader_);
  remaining_ = only(leader_);
  while (count_bits(remaining_) < width && remaining_ != before)
    remaining_ |= only(highest(all, before & ~remaining_, -1));
  if (round_ == 0) rounds_ = std::max<int>(1, std::bit_width(count_bits(remaining_) - 1U));
  const Budget rest = timer.rest();
  const int worlds = std::max(1, rest.iterations / (rounds_ * count_bits(remaining_)));
  return {remaining_, rest.iterations > 0 ? worlds : 0, rest.ms / std::max(1, rounds_ - round_++)};
}

int SequentialHalving::best(const Comparison& found) const {
  return highest(scores(found), remaining_ != 0 ? remaining_ : found.actions(), leader_);
}

Round Halving::next(const Comparison& found, const Timer& timer) {
  const bool is_first = remaining_ == 0;
  Round round = SequentialHalving::next(found, timer);
  if (!options_.halves) return {is_first ? round.actions : 0};
  if (is_first || !options_.prior) return round;
  for (const int action : BitsOf(remaining_ & ~only(leader_))) {
    const Estimate behind = gain(found, action, leader_);
    if (behind.mean + options_.prior->confidence * behind.error < 0) remaining_ ^= only(action);
  }
  const int left = count_bits(remaining_);
  return {left > 1 ? remaining_ : 0, round.worlds * count_bits(round.actions) / left, round.ms};
}

Halving::Estimate Halving::gain(const Comparison& found, int action, int over) const {
  if (action == over) return {};
  const Tally paired = found.gain(action, over);
  const double error = found.is_exact(action) && found.is_exact(over) ? 0 : paired.error();
  if (!options_.prior) return {paired.weight > 0 ? paired.mean() : 0, error};
  const NormalPrior& prior = *options_.prior;
  const double expected = prior.values[action] - prior.values[over];
  const double spread = prior.spread + prior.spread_per_gap * std::abs(expected);
  if (std::isinf(error)) return {expected, spread};
  const double variance = std::max(spread * spread, prior.share_of_squares * paired.squares / paired.weight);
  const double noise = error * error + prior.rollout_error * prior.rollout_error;
  const double weight = noise > 0 ? variance / (variance + noise) : 1;
  return {std::lerp(expected, paired.mean(), weight), std::sqrt(weight) * error};
}

ByAction Halving::policy(const Comparison& found) const {
  constexpr double kLogOddsPerError = 1.702;  // which fits the logistic curve to the normal one
  constexpr double kTie = -1e-3;              // the best action keeps the largest chance
  const int leader = best(found);
  std::uint64_t others = 0;
  Tally all;
  for (const int action : BitsOf(found.actions() & ~only(leader))) {
    others |= found.visits(action) > 0 ? only(action) : 0;
    all.add(found.gain(action, leader));
  }
  ByAction own{};
  for (const int action : BitsOf(others)) {
    const Estimate behind = gain(found, action, leader);
    // One world shows no spread, so that of all the differences stands in.
    const double error = std::isinf(behind.error) ? std::sqrt(all.squares / all.weight) : behind.error;
    own[action] = std::min(behind.mean < 0 ? kLogOddsPerError * behind.mean / error : 0, kTie);
  }
  // An action must not gain by having been dropped before much was known of it.
  ByAction logits = own;
  for (const int action : BitsOf(others)) {
    for (const int other : BitsOf(others)) {
      if (found.visits(other) > found.visits(action)) logits[action] = std::min(logits[action], own[other]);
    }
  }
  return softmax_of(logits, others | only(leader));
}

ByAction Halving::scores(const Comparison& found) const {
  if (leader_ < 0) return options_.prior ? options_.prior->values : ByAction{};
  ByAction gains{};
  for (const int action : BitsOf(remaining_)) gains[action] = gain(found, action, leader_).mean;
  return gains;
}

Gumbel::Gumbel(const GumbelOptions& options, Rng& rng)
    : SequentialHalving(options.considered), options_(options) {
  for (double& noise : noise_) {
    const double uniform = (rng.next32() + 0.5) * 0x1p-32;
    noise = -options.gumbel_scale * std::log(-std::log(uniform));
  }
}

// An untried action gets the paper's mixed value: the root's estimate, counted as one visit, and the prior's
// average of the tried actions.
ByAction Gumbel::improved_logits(const Comparison& found) const {
  if (found.iterations() == 0) return options_.logits;
  const SearchResult result = found.result(leader_ >= 0 ? leader_ : found.totals.best());
  const ByAction prior = softmax_of(options_.logits, found.actions());
  Tally tried;
  for (const int action : BitsOf(found.actions())) {
    if (found.visits(action) > 0)
      tried.add(result.rewards[action].mean(), std::max(prior[action], std::numeric_limits<double>::min()));
  }
  const double mixed = std::lerp(tried.mean(), options_.value.value_or(tried.mean()),
                                 1 / static_cast<double>(found.iterations() + 1));
  ByAction values{};
  double low = kInfinity;
  double high = -kInfinity;
  for (const int action : BitsOf(found.actions())) {
    values[action] = found.visits(action) > 0 ? result.rewards[action].mean() : mixed;
    low = std::min(low, values[action]);
    high = std::max(high, values[action]);
  }
  constexpr double kNarrowest = 1e-8;  // as in mctx
  const double scale = (options_.maxvisit_init + static_cast<double>(std::ranges::max(result.visits))) *
                       options_.value_scale / std::max(high - low, kNarrowest);
  for (const int action : BitsOf(found.actions()))
    values[action] = options_.logits[action] + scale * (values[action] - low);
  return values;
}

ByAction Gumbel::scores(const Comparison& found) const {
  ByAction all = improved_logits(found);
  for (const int action : BitsOf(found.actions())) all[action] += noise_[action];
  return all;
}

ByAction Gumbel::policy(const Comparison& found) const {
  return softmax_of(improved_logits(found), found.actions());
}

}  // namespace pinochle
