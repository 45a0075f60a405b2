#include "fast/lane_search.hpp"

#include "fast/forest.hpp"
#include "fast/lane_luck.hpp"
#include "fast/plain_lanes.hpp"

namespace pinochle {
namespace {

using Word = simd::Vector<simd::kNativeLanes>;
using PlainLanes = simd::PlainLanes<Word>;
constexpr int kLanes = simd::kNativeLanes;
constexpr unsigned kAllLanes = (1U << kLanes) - 1;

// Whether each lane has a search of its own.
template <class Luck>
constexpr bool kApart = std::same_as<Luck, simd::ScalarLuck<Word>>;

// For lanes that have all left their trees.
template <class Luck>
struct AtRandom {
  Luck& luck;

  template <int Usual>
  Word choose(Word legal, int trick, int turn, Word /*seats*/) {
    if (turn == 0) luck.prepare_all();
    if (turn == 3) luck.prepare(turn, legal != 0);
    if constexpr (Usual == 1) return legal;
    return simd::pick_among<Usual>(legal, [&](Word count) { return luck.roll(count, trick, turn); });
  }
};

// One iteration in each of a vector's lanes.
template <class Luck>
struct Group {
  PlainLanes known;
  PlainLanes lanes = known;
  Luck luck = {};
  Word firsts = {};  // the slot that each took at its root
  Word depths = {};
  int first_leaf = 0;
  unsigned used = 0;
  unsigned in_tree = 0;
  int trick = 0;
  Forest* forest = nullptr;

  [[gnu::flatten]] void descend() {
    in_tree = used;
    depths = Word{};
    for (trick = lanes.first_trick(); in_tree != 0 && trick < kTricks; ++trick) {
      if (trick < kStockTricks) {
        lanes.template play_stock_trick<true>(*this, trick);
      } else {
        lanes.template play_playoff_trick<true, kHandSize>(*this, trick);
      }
    }
  }

  // A lane follows its tree for as long as it can. All take one step before any takes the next, so that the
  // processor has other work while it waits for a node.
  template <int Usual>
  Word choose(Word legal, int now, int turn, Word seats) {
    const unsigned acting = ~simd::zero_lanes(legal) & used;
    const Word rolling = simd::mask_of<Word>(acting & ~in_tree);
    Word chosen{};
    luck.prepare(turn, rolling);
    if ((acting & ~in_tree) != 0)
      chosen =
          simd::pick_among<Usual>(legal & rolling, [&](Word count) { return luck.roll(count, now, turn); });
    if ((acting & in_tree) == 0) return chosen;
    const Word stepping = simd::mask_of<Word>(acting & in_tree);
    Word slots{};
    step(acting & in_tree, legal, seats & 1, slots);
    in_tree &= simd::zero_lanes(slots >> 31);
    slots ^= slots >> 31;
    firsts = depths == 0 ? slots : firsts;
    depths -= stepping;
    return chosen | -stepping << slots;
  }

  [[gnu::noinline]] void step(unsigned stepping, const Word& legal, const Word& players, Word& slots) {
    for (const int lane : BitsOf(stepping))
      slots[lane] = forest->step<kApart<Luck>>(first_leaf + lane, legal[lane], players[lane]);
    if constexpr (kApart<Luck>) forest->settle();
  }

  [[gnu::flatten]] void play_stock() {
    AtRandom<Luck> policy{luck};
    for (; trick < kStockTricks; ++trick) lanes.template play_stock_trick<false>(policy, trick);
  }
};

// A playoff trick mostly waits for the last one, so the groups take turns.
template <int Most, class Luck>
[[gnu::flatten]] void play_playoffs(std::span<Group<Luck>> groups, int from, int until) {
  for (int trick = from; trick < until; ++trick) {
    for (Group<Luck>& group : groups) {
      AtRandom<Luck> policy{group.luck};
      if (trick >= group.trick) group.lanes.template play_playoff_trick<false, Most>(policy, trick);
    }
  }
}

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
  Rounds(const PinochleGame& game, std::span<const Root> roots, int leaves, std::size_t iterations, Ucb1 rule)
      : game_(game),
        forest_(static_cast<int>(roots.size()), leaves, iterations, rule),
        groups_((leaves + kLanes - 1) / kLanes, {PlainLanes(game.rules())}),
        rewards_(2 * kLanes * groups_.size()) {
    growers_.reserve(roots.size());
    for (const Root& root : roots) growers_.emplace_back(root, static_cast<int>(growers_.size()));
    for (int leaf = 0; leaf < leaves; ++leaf) {
      Group<Luck>& group = groups_[leaf / kLanes];
      group.forest = &forest_;
      group.first_leaf = leaf / kLanes * kLanes;
      group.known.load(leaf % kLanes, grower(leaf).sampler.known(), grower(leaf).gone);
    }
  }

  Grower& grower(int leaf) { return growers_[kApart<Luck> ? leaf : 0]; }

  // Says whether every leaf tried a new action, as it does unless it reaches the deal's end in the tree.
  bool play(int leaves) {
    const std::span groups = std::span(groups_).first((leaves + kLanes - 1) / kLanes);
    forest_.begin();
    for (Group<Luck>& group : groups) deal(group, std::min(leaves - group.first_leaf, kLanes));
    if constexpr (!kApart<Luck>) {
      const std::uint64_t luck = derive_seed(grower(0).rng.next(), 0);
      for (Group<Luck>& group : groups) group.luck.seeds = simd::lane_seeds<Word>(luck, group.first_leaf);
    }
    for (Group<Luck>& group : groups) group.descend();
    for (Group<Luck>& group : groups) group.play_stock();
    play_playoffs<kHandSize>(groups, kStockTricks, kTricks - 4);
    play_playoffs<4>(groups, kTricks - 4, kTricks - 1);
    play_playoffs<1>(groups, kTricks - 1, kTricks);
    for (const Group<Luck>& group : groups) count(group);
    forest_.back_up(rewards_);
    return std::ranges::none_of(groups, &Group<Luck>::in_tree);
  }

 private:
  void deal(Group<Luck>& group, int count) {
    group.lanes = group.known;
    group.used = kAllLanes >> (kLanes - count);
    for (int lane = 0; lane < count; ++lane) {
      Grower& own = grower(group.first_leaf + lane);
      group.lanes.deal(lane, own.hidden_side, own.sampler.next(own.rng));
      forest_.start(group.first_leaf + lane, own.tree, Dice(own.rng.next32()));
      // The number for its rollout is only looked at here. See `count`.
      if constexpr (kApart<Luck>) group.luck.seed(lane, Rng(own.rng).next());
    }
  }

  void count(const Group<Luck>& group) {
    const Word margins = group.lanes.margins();
    const Word moves = group.lanes.moves();
    for (int lane = 0; lane < count_bits(group.used); ++lane) {
      const int leaf = group.first_leaf + lane;
      Grower& own = grower(leaf);
      float* const rewards = &rewards_[std::size_t{2} * leaf];
      rewards[0] = game_.reward(static_cast<float>(margins[lane]), 0, 0);
      rewards[1] = -rewards[0];
      own.result.count(own.first_id + group.firsts[lane], rewards[own.searcher]);
      own.result.moves += moves[lane];
      own.result.depth = std::max(own.result.depth, group.depths[lane]);
      // A lone search that tries nothing new draws one number fewer.
      if ((group.in_tree >> lane & 1) != 0) continue;
      ++own.result.nodes;
      if constexpr (kApart<Luck>) own.rng.next();
    }
  }

  const PinochleGame& game_;
  Forest forest_;
  std::vector<Grower> growers_;
  std::vector<Group<Luck>> groups_;
  std::vector<float> rewards_;
};

}  // namespace

bool lanes_can_search(const PinochleGame& game) {
  return game.objective() == Objective::kPoints && is_plain(game.rules());
}

std::vector<SearchResult> search_roots(const PinochleGame& game, std::span<const Root> roots, Ucb1 rule,
                                       int iterations, const Poll& poll) {
  const int count = static_cast<int>(roots.size());
  Rounds<simd::ScalarLuck<Word>> rounds(game, roots, count, roots.size() * iterations, rule);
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
  if (!lanes_can_search(game)) return {};
  // A last batch of one leaf is not played in lanes.
  if (root.position.table.in_playoff() || (budget.ms == 0 && budget.iterations % batch == 1)) return {};
  Rounds<simd::HashedLuck<Word>> rounds(game, {&root, 1}, batch, budget.ms > 0 ? 0 : budget.iterations, rule);
  const SearchResult& result = rounds.grower(0).result;
  Timer timer(budget);
  while (const int leaves = timer.allows(result.iterations, batch)) {
    if (!rounds.play(leaves) && budget.ms == 0) return {};
  }
  return result;
}

}  // namespace pinochle
