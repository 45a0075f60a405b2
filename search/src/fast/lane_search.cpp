#include "fast/lane_search.hpp"

#include "fast/forest.hpp"
#include "fast/lane_policies.hpp"

namespace pinochle {
namespace {

using simd::kNativeLanes;
using simd::NativeWord;

// Whether each lane has a search of its own.
template <class Luck>
constexpr bool kApart = std::same_as<Luck, simd::ScalarLuck<NativeWord>>;

// One iteration in each of a vector's lanes.
template <bool Apart>
struct ForestDescents final : simd::Descents {
  Forest* forest = nullptr;
  int first_leaf = 0;
  int count = 0;
  NativeWord firsts = {};  // the slot that each took at its root
  NativeWord depths = {};

  void step(unsigned stepping, const NativeWord& legal, const NativeWord& players,
            NativeWord& slots) override {
    for (const int lane : BitsOf(stepping))
      slots[lane] = forest->step<Apart>(first_leaf + lane, legal[lane], players[lane]);
    if constexpr (Apart) forest->settle();
    in_tree &= simd::zero_lanes(slots >> 31);
    slots ^= slots >> 31;
    firsts = depths == 0 ? slots : firsts;
    depths -= simd::mask_of<NativeWord>(stepping);
  }
};

// The root of one search, and what it has found.
struct Grower {
  Grower(const Root& root, int number)
      : tree(number),
        first_id(root.position.table.phase == Phase::kMeld ? kFaces : 0),
        searcher(root.position.seat),
        hidden_side(searcher ^ 1 ^ root.position.table.leader()),
        gone(root.position.gone),
        sampler(root.position),
        rng(root.rng) {
    result.nodes = 1;
  }

  int tree;
  int first_id;
  int searcher;
  int hidden_side;
  Cards gone;
  simd::LaneSampler sampler;
  Rng rng;
  SearchResult result;
};

// Rounds of iterations, with a lane for each leaf. Either each leaf has a root of its own, or all have one.
template <class Luck>
class Rounds {
 public:
  Rounds(const PinochleGame& game, std::span<const Root> roots, int leaves, std::size_t iterations, Ucb1 rule,
         const Luck& luck)
      : game_(game),
        forest_(static_cast<int>(roots.size()), leaves, iterations, rule),
        known_((leaves + kNativeLanes - 1) / kNativeLanes, simd::QuickLanes(game.rules())),
        groups_(known_.size(), {known_.front(), {luck}}),
        descents_(known_.size()),
        rewards_(known_.size() * 2 * kNativeLanes) {
    growers_.reserve(roots.size());
    for (const Root& root : roots) growers_.emplace_back(root, static_cast<int>(growers_.size()));
    for (int leaf = 0; leaf < leaves; ++leaf)
      known_[leaf / kNativeLanes].load(leaf % kNativeLanes, grower(leaf).sampler.known(), grower(leaf).gone);
    for (std::size_t i = 0; i < groups_.size(); ++i) {
      groups_[i].descents = &descents_[i];
      descents_[i].forest = &forest_;
      descents_[i].first_leaf = static_cast<int>(i) * kNativeLanes;
    }
  }

  Grower& grower(int leaf) { return growers_[kApart<Luck> ? leaf : 0]; }

  // Says whether every leaf tried a new action, as it does unless it reaches the deal's end in the tree.
  bool play(int leaves) {
    const std::size_t count = (leaves + kNativeLanes - 1) / kNativeLanes;
    forest_.begin();
    for (std::size_t i = 0; i < count; ++i) deal(i, leaves);
    if constexpr (!kApart<Luck>) {
      const std::uint64_t luck = derive_seed(grower(0).rng.next(), 0);
      for (std::size_t i = 0; i < count; ++i)
        groups_[i].policy.restart(simd::lane_seeds<NativeWord>(luck, i * kNativeLanes));
    }
    simd::play_out(std::span(groups_).first(count));
    for (std::size_t i = 0; i < count; ++i) tally(groups_[i].lanes, descents_[i]);
    forest_.back_up(rewards_);
    return std::ranges::none_of(std::span(descents_).first(count), &simd::Descents::in_tree);
  }

 private:
  using Descents = ForestDescents<kApart<Luck>>;

  void deal(std::size_t number, int leaves) {
    auto& group = groups_[number];
    Descents& descents = descents_[number];
    group.lanes = known_[number];
    descents.count = std::min(leaves - descents.first_leaf, kNativeLanes);
    descents.in_tree = (1U << descents.count) - 1;
    descents.depths = NativeWord{};
    for (int lane = 0; lane < descents.count; ++lane) {
      Grower& own = grower(descents.first_leaf + lane);
      group.lanes.deal(lane, own.hidden_side, own.sampler.next(own.rng));
      forest_.start(descents.first_leaf + lane, own.tree, Dice(own.rng.next32()));
      // The number for its rollout is only looked at here. See `tally`.
      if constexpr (kApart<Luck>) group.policy.luck.seed(lane, Rng(own.rng).next());
    }
  }

  void tally(const simd::QuickLanes& lanes, const Descents& descents) {
    const NativeWord margins = lanes.margins();
    const NativeWord moves = lanes.moves();
    for (int lane = 0; lane < descents.count; ++lane) {
      const int leaf = descents.first_leaf + lane;
      Grower& own = grower(leaf);
      float* const rewards = &rewards_[std::size_t{2} * leaf];
      rewards[0] = game_.reward(static_cast<float>(margins[lane]), 0, 0);
      rewards[1] = -rewards[0];
      own.result.count(own.first_id + descents.firsts[lane], rewards[own.searcher]);
      own.result.moves += moves[lane];
      own.result.depth = std::max(own.result.depth, descents.depths[lane]);
      // A lone search that tries nothing new draws one number fewer.
      if ((descents.in_tree >> lane & 1) != 0) continue;
      ++own.result.nodes;
      if constexpr (kApart<Luck>) own.rng.next();
    }
  }

  const PinochleGame& game_;
  Forest forest_;
  std::vector<Grower> growers_;
  std::vector<simd::QuickLanes> known_;
  std::vector<simd::Group<simd::QuickLanes, simd::RandomPolicy<Luck>>> groups_;
  std::vector<Descents> descents_;
  std::vector<float> rewards_;
};

}  // namespace

std::vector<SearchResult> search_roots(const PinochleGame& game, std::span<const Root> roots, Ucb1 rule,
                                       int iterations, const Poll& poll) {
  const int count = static_cast<int>(roots.size());
  Rounds rounds(game, roots, count, roots.size() * iterations, rule,
                simd::ScalarLuck<NativeWord>(game.rules()));
  for (int done = 0; done < iterations; ++done) {
    if (poll && done % 16 == 0) poll();
    rounds.play(count);
  }
  std::vector<SearchResult> results(count);
  for (int root = 0; root < count; ++root) results[root] = rounds.grower(root).result;
  return results;
}

std::optional<SearchResult> search_in_batches(const PinochleGame& game, const Root& root, Ucb1 rule,
                                              int batch, const Budget& budget) {
  // A last batch of one leaf is not played in lanes.
  if (root.position.table.in_playoff() || (budget.ms == 0 && budget.iterations % batch == 1)) return {};
  Rounds rounds(game, {&root, 1}, batch, budget.ms > 0 ? 0 : budget.iterations, rule,
                simd::HashedLuck<NativeWord>{});
  const SearchResult& result = rounds.grower(0).result;
  Timer timer(budget);
  while (const int leaves = timer.allows(result.iterations, batch)) {
    if (!rounds.play(leaves) && budget.ms == 0) return {};
  }
  return result;
}

}  // namespace pinochle
