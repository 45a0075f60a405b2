#include "agents/lane_search.hpp"

#include "playout/simd/lane_luck.hpp"
#include "playout/simd/plain_lanes.hpp"

namespace pinochle {
namespace {

using Word = simd::Vector<simd::kNativeLanes>;
using PlainLanes = simd::PlainLanes<Word>;
constexpr int kLanes = simd::kNativeLanes;
constexpr unsigned kAllLanes = (1U << kLanes) - 1;

// One lane's way down its tree.
struct Descent {
  Tree* tree = nullptr;
  Rng rng{0};  // for the one action that it may try out
  Path path;
  int first_action = 0;
  int moves = 0;
};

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

// A lane follows its tree for as long as it can. All take one step before any takes the next, so that the
// processor has other work while it waits for a node.
template <class Luck>
struct DownTheTrees {
  Luck& luck;
  Descent* descents;
  Ucb1 rule;
  unsigned used;
  unsigned in_tree = used;

  template <int Usual>
  Word choose(Word legal, int trick, int turn, Word seats) {
    const unsigned acting = ~simd::zero_lanes(legal) & used;
    const Word rolling = simd::mask_of<Word>(acting & ~in_tree);
    Word chosen{};
    luck.prepare(turn, rolling);
    if ((acting & ~in_tree) != 0) {
      chosen =
          simd::pick_among<Usual>(legal & rolling, [&](Word count) { return luck.roll(count, trick, turn); });
    }
    if ((acting & in_tree) != 0) step(acting & in_tree, turn < 2 ? 0 : kFaces, legal, seats, chosen);
    return chosen;
  }

  [[gnu::noinline]] void step(unsigned lanes, int first_id, const Word& legal, const Word& seats,
                              Word& chosen) {
    for (const int lane : BitsOf(lanes)) {
      Descent& descent = descents[lane];
      Tree& tree = *descent.tree;
      descent.path.find_again(tree);
      const int action =
          descent.path.choose(tree, 0, static_cast<Actions>(legal[lane]) << first_id, rule, descent.rng);
      descent.path.follow(tree, action, seats[lane] & 1);
      descent.first_action = descent.moves++ == 0 ? action : descent.first_action;
      chosen[lane] = 1 << (action - first_id);
      in_tree ^= static_cast<unsigned>(!descent.path.in_tree()) << lane;
    }
  }
};

// One iteration in each of a vector's lanes.
template <class Luck>
struct Group {
  PlainLanes known;
  PlainLanes lanes = known;
  Luck luck = {};
  std::array<Descent, kLanes> descents = {};
  unsigned used = 0;
  int trick = 0;

  void restart() {
    lanes = known;
    for (Descent& descent : descents) {
      descent.path.restart();
      descent.moves = 0;
    }
  }

  [[gnu::flatten]] void descend(Ucb1 rule) {
    DownTheTrees<Luck> policy{luck, descents.data(), rule, used};
    for (trick = lanes.first_trick(); policy.in_tree != 0 && trick < kTricks; ++trick) {
      if (trick < kStockTricks) {
        lanes.template play_stock_trick<true>(policy, trick);
      } else {
        lanes.template play_playoff_trick<true, kHandSize>(policy, trick);
      }
    }
  }

  [[gnu::flatten, gnu::noinline]] void play_stock() {
    AtRandom<Luck> policy{luck};
    for (; trick < kStockTricks; ++trick) lanes.template play_stock_trick<false>(policy, trick);
  }
};

// A playoff trick mostly waits for the last one, so the groups take turns.
template <int Most, class Luck>
[[gnu::flatten, gnu::noinline]] void play_playoffs(std::span<Group<Luck>> groups, int from, int until) {
  for (int trick = from; trick < until; ++trick) {
    for (Group<Luck>& group : groups) {
      AtRandom<Luck> policy{group.luck};
      if (trick >= group.trick) group.lanes.template play_playoff_trick<false, Most>(policy, trick);
    }
  }
}

// Ends with `back_up(leaf, descent, reward, moves)` for each lane in use, in order.
template <class Luck, class BackUp>
void iterate(std::span<Group<Luck>> groups, const PinochleGame& game, Ucb1 rule, BackUp back_up) {
  for (Group<Luck>& group : groups) group.descend(rule);
  for (Group<Luck>& group : groups) group.play_stock();
  play_playoffs<kHandSize>(groups, kStockTricks, kTricks - 4);
  play_playoffs<4>(groups, kTricks - 4, kTricks - 1);
  play_playoffs<1>(groups, kTricks - 1, kTricks);
  int first = 0;
  for (Group<Luck>& group : groups) {
    const Word margins = group.lanes.margins();
    const Word moves = group.lanes.moves();
    for (const int lane : BitsOf(group.used)) {
      const Descent& descent = group.descents[lane];
      const float reward = game.reward(static_cast<float>(margins[lane]), 0, 0);
      descent.path.back_up(*descent.tree, reward);
      back_up(first + lane, descent, reward, moves[lane]);
    }
    first += kLanes;
  }
}

struct Grower {
  Grower(const Root& root, std::size_t most_bytes)
      : tree(most_bytes),
        sampler(root.position),
        rng(root.rng),
        searcher(root.position.seat),
        hidden_side(searcher ^ 1 ^ root.position.table.leader()) {}

  template <class Luck>
  void start(Group<Luck>& group, int lane) {
    group.lanes.deal(lane, hidden_side, sampler.next(rng));
    group.descents[lane].tree = &tree;
    group.descents[lane].rng = rng;
    rng.next();
  }

  void count(const Descent& descent, float reward, int moves) {
    result.count(descent.first_action, reward_for(searcher, reward));
    result.moves += moves;
    result.depth = std::max(result.depth, descent.moves);
    result.nodes = tree.size();
  }

  Tree tree;
  simd::LaneSampler sampler;
  Rng rng;
  int searcher;
  int hidden_side;
  SearchResult result;
};

template <class Luck>
std::vector<Group<Luck>> groups_for(int leaves, const Rules& rules) {
  return std::vector<Group<Luck>>((leaves + kLanes - 1) / kLanes, {PlainLanes(rules)});
}

}  // namespace

bool lanes_can_search(const PinochleGame& game) {
  return game.objective() == Objective::kPoints && is_plain(game.rules());
}

std::vector<SearchResult> search_abreast(const PinochleGame& game, std::span<const Root> roots,
                                         const TreeOptions<>& options, int iterations, const Poll& poll) {
  using Luck = simd::ScalarLuck<Word>;
  const int count = static_cast<int>(roots.size());
  std::vector<Grower> growers;
  growers.reserve(count);
  std::vector<Group<Luck>> groups = groups_for<Luck>(count, game.rules());
  for (int i = 0; i < count; ++i) {
    groups[i / kLanes].known.load(i % kLanes,
                                  growers.emplace_back(roots[i], options.most_bytes).sampler.known(),
                                  roots[i].position.gone);
    groups[i / kLanes].used |= 1U << i % kLanes;
  }
  std::vector<Rng> after_one(count, Rng(0));
  for (int done = 0; done < iterations; ++done) {
    if (poll && done % 16 == 0) poll();
    for (Group<Luck>& group : groups) group.restart();
    for (int i = 0; i < count; ++i) {
      growers[i].start(groups[i / kLanes], i % kLanes);
      after_one[i] = growers[i].rng;
      groups[i / kLanes].luck.seed(i % kLanes, growers[i].rng);
    }
    iterate(std::span(groups), game, options.selection,
            [&](int i, const Descent& descent, float reward, int moves) {
              growers[i].count(descent, reward, moves);
              // It tried nothing out, so a lone search would have drawn one number fewer.
              if (descent.path.in_tree()) growers[i].rng = after_one[i];
            });
  }
  std::vector<SearchResult> results;
  results.reserve(count);
  for (const Grower& grower : growers) results.push_back(grower.result);
  return results;
}

std::optional<SearchResult> search_in_batches(const PinochleGame& game, const Root& root,
                                              const TreeOptions<>& options, const Budget& budget) {
  using Luck = simd::HashedLuck<Word>;
  // The lanes add nodes in another order, which shows once the tree is full. A node costs at most this.
  constexpr std::size_t kMostBytes = (kFaces / 2 + 1) * sizeof(Node);
  const bool may_fill = static_cast<std::size_t>(budget.iterations) >= options.most_bytes / kMostBytes;
  // A last batch of one leaf is not played in lanes.
  if (root.position.table.in_playoff() ||
      (budget.ms == 0 && (may_fill || budget.iterations % options.batch == 1)))
    return {};
  Grower grower(root, options.most_bytes);
  std::vector<Group<Luck>> groups = groups_for<Luck>(options.batch, game.rules());
  for (int i = 0; i < options.batch; ++i)
    groups[i / kLanes].known.load(i % kLanes, grower.sampler.known(), root.position.gone);
  Timer timer(budget);
  while (const int leaves = timer.allows(grower.result.iterations, options.batch)) {
    const auto needed = std::span(groups).first((leaves + kLanes - 1) / kLanes);
    for (Group<Luck>& group : needed) group.restart();
    for (int i = 0; i < leaves; ++i) grower.start(groups[i / kLanes], i % kLanes);
    const std::uint64_t luck = derive_seed(grower.rng.next(), 0);
    for (int first = 0; first < leaves; first += kLanes) {
      groups[first / kLanes].luck.seeds = simd::lane_seeds<Word>(luck, first);
      groups[first / kLanes].used = kAllLanes >> std::max(first + kLanes - leaves, 0);
    }
    bool same_draws = true;
    iterate(needed, game, options.selection,
            [&](int /*leaf*/, const Descent& descent, float reward, int moves) {
              grower.count(descent, reward, moves);
              same_draws = same_draws && !descent.path.in_tree();
            });
    if (!same_draws && budget.ms == 0) return {};
  }
  return grower.result;
}

}  // namespace pinochle
