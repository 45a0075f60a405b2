#include "common/bandit.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace pinochle {
namespace {

constexpr double kPointsPerReward = 100;
// Rewards spread by about 1, and a good prior needs more than that to be overruled.
constexpr float kPuctScale = 8;
constexpr float kNarrowestRange = 0.01F;
// Of regret matching's choices, for each unit of exploration.
constexpr float kUniformShare = 0.1F;

double log_of(int count) { return detail::root_log(count) * detail::root_log(count); }

// One legal action at a node.
struct Arm {
  int action;
  float mean;
  float variance;
  float visits;
  float availability;
  float credit;
  float prior;
};

// The legal actions at a node, which has been made to count their availability.
class Arms {
 public:
  Arms(Tree& tree, std::uint32_t parent, std::uint64_t legal) {
    const Node& node = tree[parent];
    float sum = 0;
    float results = 0;
    for (const int action : BitsOf(legal)) {
      Arm& arm = arms_[count_++];
      arm = {action, Node::kUnknown, 0, 0, 1, 0, 1};
      if (!node.has(action)) continue;
      const std::uint32_t index = node.child(action);
      Node& child = tree[index];
      const auto count = static_cast<float>(child.results);
      const float variance = tree.notes(index).squares - child.mean * child.mean;
      arm = {action,
             child.mean,
             std::max(variance, 0.0F),
             static_cast<float>(child.visits),
             static_cast<float>(++child.availability),
             tree.notes(index).credit,
             1};
      visits += arm.visits;
      sum += count * child.mean;
      results += count;
    }
    mean = sum / std::max(results, 1.0F);
  }

  Arm* begin() { return arms_.data(); }
  Arm* end() { return arms_.data() + count_; }
  float size() const { return static_cast<float>(count_); }

  void set_priors(const Priors* given) {
    float total = 0;
    for (Arm& arm : *this) {
      arm.prior = given != nullptr && (*given)[arm.action] >= 0 ? (*given)[arm.action] : 1 / size();
      total += arm.prior;
    }
    for (Arm& arm : *this) arm.prior = total > 0 ? arm.prior / total : 1 / size();
  }

  // Ties are broken at random, and a score that is no number never wins.
  template <class Score>
  int best(Score score, Rng& rng) {
    double top = -std::numeric_limits<double>::infinity();
    std::uint64_t leaders = 0;
    std::uint64_t all = 0;
    for (const Arm& arm : *this) {
      const double own = score(arm);
      const std::uint64_t bit = std::uint64_t{1} << arm.action;
      leaders = (leaders & mask_if<std::uint64_t>(!(own > top))) | (bit & mask_if<std::uint64_t>(own >= top));
      top = own > top ? own : top;
      all |= bit;
    }
    return count_bits(leaders) == 1 ? std::countr_zero(leaders) : rng.pick(leaders != 0 ? leaders : all);
  }

  // In proportion to the weights, but for a share that is spread evenly.
  template <class Weight>
  Pick sample(Weight weight, float uniform, Rng& rng) {
    float total = 0;
    for (Arm& arm : *this) total += arm.prior = weight(arm);
    float left = rng.fraction();
    Pick pick;
    for (const Arm& arm : *this) {
      pick = {arm.action, total > 0 ? std::lerp(arm.prior / total, 1 / size(), uniform) : 1 / size()};
      left -= pick.chance;
      if (left < 0) break;
    }
    return pick;
  }

  float visits = 0;  // of them all
  float mean = 0;    // of all their results

 private:
  std::array<Arm, kMostActions> arms_;
  int count_ = 0;
};

// Auer, Cesa-Bianchi and Fischer 2002, with rewards taken to span `range`.
float ucb1_tuned(const Arm& arm, float range) {
  const float share = std::log(arm.availability) / arm.visits;
  const float variance = arm.variance / (range * range) + std::sqrt(2 * share);
  return arm.mean + range * std::sqrt(share * std::min(variance, 0.25F));
}

// With the rates of Cowling, Powley and Whitehouse 2012.
Pick exp3(Arms& arms, float range, Rng& rng) {
  const float count = arms.size();
  const float uniform =
      std::min(1.0F, std::sqrt(count * std::log(count) / ((std::numbers::e_v<float> - 1) * arms.visits)));
  const float top = std::ranges::max_element(arms, {}, &Arm::credit)->credit;
  return arms.sample([&](const Arm& arm) { return std::exp((arm.credit - top) * uniform / (count * range)); },
                     uniform, rng);
}

// A user's rule where every action has been tried and none has a prior: the common case, without the Arms.
// The calls do not wait for each other's results, so the processor overlaps them.
int best_by(ScoreFunction score, Tree& tree, std::uint32_t parent, std::uint64_t legal) {
  const std::uint32_t first = tree[parent].first_child;
  Node* const children = &tree[first];
  const Notes* const notes = &tree.notes(first);
  const double prior = 1.0 / count_bits(legal);
  std::array<double, kMostActions> scores;
  double* next = scores.data();
  for (const int place : BitsOf(pack_bits(legal, tree[parent].keys))) {
    Node& child = children[place];
    const float variance = std::max(notes[place].squares - child.mean * child.mean, 0.0F);
    ++child.availability;
    *next++ = score(kPointsPerReward * child.mean, child.visits, child.availability,
                    log_of(child.availability), prior, kPointsPerReward * kPointsPerReward * variance);
  }
  std::int64_t best = INT64_MIN;
  for (int i = 0; i < next - scores.data(); ++i) {
    const float own =
        std::isnan(scores[i]) ? -std::numeric_limits<float>::infinity() : static_cast<float>(scores[i]);
    best = std::max(best, detail::sortable(own) * kMostActions + i);
  }
  return nth_bit(legal, static_cast<int>(best & (kMostActions - 1)));
}

}  // namespace

void PriorStore::keep(Tree& tree, std::uint32_t node, std::span<const float> chances, Actions legal) {
  if (legal == 0 || (priors_.size() >= room_ && node != Tree::kRoot)) return;
  float total = 0;
  for (const int id : BitsOf(legal)) total += chances[id];
  Priors& kept = priors_.emplace_back();
  kept.fill(-1);
  for (const int id : BitsOf(legal)) kept[id] = total > 0 ? chances[id] / total : -1;
  tree.notes(node).priors = static_cast<std::uint32_t>(priors_.size());
}

void PriorStore::forget_unused(Tree& tree) {
  std::vector<Priors> kept;
  for (std::uint32_t node = 0; node < tree.size(); ++node) {
    if (const Priors* own = of(tree, node)) {
      kept.push_back(*own);
      tree.notes(node).priors = static_cast<std::uint32_t>(kept.size());
    }
  }
  priors_ = std::move(kept);
}

Pick Bandit::choose(Tree& tree, std::uint32_t parent, std::uint64_t legal, Rng& rng) const {
  // All but PUCT try each action once first, as UCB1 does.
  if (!keeps_notes() || (kind != Selection::kPuct && (legal & ~tree[parent].keys) != 0))
    return {select_action(tree, parent, 0, legal, Ucb1{exploration}, rng)};
  const Priors* given = priors != nullptr ? priors->of(tree, parent) : nullptr;
  if (score != nullptr && kind == Selection::kUcb1 && given == nullptr)
    return {best_by(score, tree, parent, legal)};
  Arms arms(tree, parent, legal);
  // So UCB1-tuned explores at most as much as UCB1 with the same constant.
  const float range = std::max(2 * exploration, kNarrowestRange);
  arms.set_priors(given);
  if (kind == Selection::kPuct) {
    // An action without a result yet is taken to be as good as its siblings.
    for (Arm& arm : arms) arm.mean = arm.mean == Node::kUnknown ? arms.mean : arm.mean;
  }
  if (score != nullptr) {
    return {arms.best(
        [this](const Arm& arm) {
          return score(kPointsPerReward * arm.mean, arm.visits, arm.availability,
                       log_of(static_cast<int>(arm.availability)), arm.prior,
                       kPointsPerReward * kPointsPerReward * arm.variance);
        },
        rng)};
  }
  if (kind == Selection::kUcb1Tuned)
    return {arms.best([&](const Arm& arm) { return ucb1_tuned(arm, range); }, rng)};
  if (kind == Selection::kPuct) {
    const float weight = kPuctScale * exploration * std::sqrt(1 + arms.visits);
    return {arms.best([&](const Arm& arm) { return arm.mean + weight * arm.prior / (1 + arm.visits); }, rng)};
  }
  Pick pick = kind == Selection::kExp3
                  ? exp3(arms, range, rng)
                  : arms.sample([](const Arm& arm) { return std::max(arm.credit, 0.0F); },
                                std::min(kUniformShare * exploration, 1.0F), rng);
  pick.legal = legal;
  pick.baseline = arms.mean;
  return pick;
}

void Bandit::learn(Tree& tree, std::uint32_t parent, const Pick& pick, float reward) const {
  const Node& node = tree[parent];
  const std::uint32_t child = node.child(pick.action);
  Notes& chosen = tree.notes(child);
  chosen.squares += (reward * reward - chosen.squares) / static_cast<float>(tree[child].results + 1);
  if (pick.legal == 0) return;  // it was not sampled
  if (kind == Selection::kExp3) {
    // Without the baseline, an action would gain by being legal in more worlds.
    chosen.credit += (reward - pick.baseline) / pick.chance;
    return;
  }
  // Each other action is taken to have brought its mean (Lanctot, Lisy and Winands 2013). A mean lags when
  // the opponent adapts, so the chosen action's surprise is weighted up to leave every regret unbiased.
  if (tree[child].results > 0) chosen.credit += (reward - tree[child].mean) * (1 / pick.chance - 1);
  for (const int action : BitsOf(pick.legal & ~(std::uint64_t{1} << pick.action))) {
    const std::uint32_t other = node.child(action);
    if (tree[other].results > 0) tree.notes(other).credit += tree[other].mean - reward;
  }
}

}  // namespace pinochle
