#include "analysis/open_search.hpp"

#include <chrono>
#include <cmath>
#include <stdexcept>
#include <variant>

#include "agents/registry.hpp"
#include "agents/searcher.hpp"
#include "analysis/tree_rows.hpp"
#include "networks/weights.hpp"

namespace pinochle {
namespace {

using Clock = std::chrono::steady_clock;

void require(bool holds, const std::string& otherwise) {
  if (!holds) throw std::invalid_argument(otherwise);
}

std::unique_ptr<Player> ismcts_of(const Agent& agent) {
  require(agent.name() == "ismcts",
          "a Search takes the options of ismcts, not of " + std::string(agent.name()));
  return player_from(agent.spec());
}

std::vector<WeightedWorld> checked_worlds(const OpenSearch::Worlds& worlds, const Decision& decision) {
  const auto& [deals, weights] = worlds;
  require(
      weights.empty() || weights.size() == deals.size(),
      "got " + std::to_string(weights.size()) + " weights for " + std::to_string(deals.size()) + " worlds");
  const double largest = weights.empty() ? 1 : std::ranges::max(weights);
  std::vector<WeightedWorld> list;
  for (std::size_t i = 0; i < deals.size(); ++i) {
    const double weight = weights.empty() ? 1 : weights[i];
    require(std::isfinite(weight) && weight >= 0,
            "weight " + std::to_string(i) + " is negative or not a number");
    require(deals[i].state().position(decision.position.seat) == decision.view.position,
            "world " + std::to_string(i) + " does not fit the view");
    if (weight == 0) continue;
    list.push_back({deals[i].state(), weight / largest});
    list.back().state.table = decision.position.table;
  }
  require(deals.empty() || !list.empty(), "all the weights are zero");
  return list;
}

void check_finite(std::span<const float> margins, std::span<const float> priors, const Leaves& leaves) {
  // Far beyond any score, and small enough that sums of squares stay finite.
  constexpr float kLargest = 1e9F;
  for (std::size_t i = 0; i < margins.size(); ++i) {
    if (!(std::abs(margins[i]) <= kLargest))
      throw std::invalid_argument("value " + std::to_string(i) + " is NaN, infinite or beyond 1e9");
  }
  for (std::size_t i = 0; i < priors.size(); ++i) {
    // A masked softmax gives NaN where the deal is over.
    const bool usable = priors[i] >= 0 && priors[i] <= kLargest;
    if (!usable && !leaves.states[i / kActions].is_over())
      throw std::invalid_argument("row " + std::to_string(i / kActions) +
                                  " of the priors is negative, NaN or beyond 1e9");
  }
}

}  // namespace

// The position that is searched, and where its worlds come from.
struct OpenSearch::Root {
  Root(const View& seen, const Agent& agent, const Searcher& player, const Worlds& own, const Poll& poll)
      : view(std::make_shared<const View>(seen)),
        model(agent.weights()),
        turn{*view, nullptr, model, agent.seed(), never_stop},
        decision(turn, player.aim(), view->legal(), true),
        rng(decision.seed),
        // Its own, as any thread may drive the search.
        evaluator(model ? model->evaluator(decision.game.rules()) : nullptr),
        list(own.deals.empty() ? list_worlds({*view, decision.position, evaluator.get(), poll},
                                             player.search_options().worlds, decision.seed)
                               : checked_worlds(own, decision)),
        source({*view, decision.position, evaluator.get(), never_stop}, player.search_options().worlds, list,
               rng) {}

  Poll never_stop;
  std::shared_ptr<const View> view;
  std::shared_ptr<const Model> model;
  Turn turn;
  Decision decision;
  Rng rng;
  std::unique_ptr<Evaluator> evaluator;
  std::vector<WeightedWorld> list;
  WorldSource source;
};

struct OpenSearch::Parts {
  // UCB1 gets the compiled-in rule, which is the quickest.
  using AnySearch = std::variant<Stepwise<PinochleGame, Ucb1>, Stepwise<PinochleGame, Bandit>>;

  Parts(const View& view, Agent given, const Worlds& worlds, ScoreFunction score, const Poll& poll)
      : agent(std::move(given)),
        owned(ismcts_of(agent)),
        player(dynamic_cast<const Searcher&>(*owned)),
        game(view.rules, player.aim()),
        priors(bytes() / 2),
        rule{player.search_options().prior ? Selection::kPuct : player.search_options().selection,
             static_cast<float>(player.search_options().exploration), score, &priors},
        search(started()) {
    require(score == nullptr || rule.kind == Selection::kUcb1 || rule.kind == Selection::kPuct,
            "a rule of your own goes with selection=ucb1 or selection=puct");
    check_turn(view);
    root = std::make_unique<Root>(view, agent, player, worlds, poll);
    open_root();
  }

  std::size_t bytes() const { return static_cast<std::size_t>(player.search_options().memory) << 20; }

  AnySearch started() const {
    const auto tree = player.search_options().tree(rule);
    if (!rule.keeps_notes())
      return Stepwise<PinochleGame, Ucb1>(game, {{rule.exploration}, 1, bytes(), tree.expand, tree.depth});
    // The priors get the other half.
    return Stepwise<PinochleGame, Bandit>(
        game, {rule, 1, bytes() / (uses_priors() ? 2 : 1), tree.expand, tree.depth});
  }

  bool uses_priors() const { return rule.kind == Selection::kPuct || rule.score != nullptr; }
  Tree& tree() {
    return std::visit([](auto& own) -> Tree& { return own.tree(); }, search);
  }

  // The root needs priors too: the network's, or else the caller's, who then gets it as a leaf.
  void open_root() {
    offers_root = rule.kind == Selection::kPuct && !player.search_options().prior;
    const Decision& decision = root->decision;
    if (player.search_options().prior && !decision.position.table.in_playoff()) {
      const Logits logits = logits_at(*root->evaluator, {decision.position, &decision.trail});
      priors.keep(tree(), Tree::kRoot, softmax(logits, decision.allowed), decision.allowed);
    }
  }

  // In one batch, for the leaves that have a choice.
  std::vector<float> network_priors(const Leaves& leaves) const {
    std::vector<TracedState> worlds;
    std::vector<std::size_t> rows;
    for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf) {
      const State& state = leaves.states[leaf];
      if (state.table.in_playoff() || count_bits(game.legal(state)) < 2) continue;
      worlds.push_back(leaves.traced(leaf));
      rows.push_back(leaf);
    }
    std::vector<Moment> moments(worlds.size());
    std::ranges::transform(worlds, moments.begin(), &TracedState::moment);
    std::vector<Logits> logits(worlds.size());
    if (!moments.empty()) root->evaluator->policy(moments, logits);
    std::vector<float> all(leaves.size() * kActions, 1);
    for (std::size_t i = 0; i < rows.size(); ++i)
      std::ranges::copy(softmax(logits[i], game.legal(worlds[i].state)), &all[rows[i] * kActions]);
    return all;
  }

  void keep_all_priors(const Leaves& leaves, std::span<const float> rows) {
    for (std::size_t leaf = 0, step = 0; leaf < leaves.size(); ++leaf) {
      std::uint32_t node = Tree::kRoot;
      bool in_tree = true;
      for (; step < leaves.ends[leaf]; ++step) {
        in_tree = in_tree && tree()[node].has(leaves.steps[step] >> 1);
        if (in_tree) node = tree()[node].child(leaves.steps[step] >> 1);
      }
      if (in_tree)
        priors.keep(tree(), node, rows.subspan(leaf * kActions, kActions), game.legal(leaves.states[leaf]));
    }
  }

  Agent agent;
  std::unique_ptr<Player> owned;
  const Searcher& player;
  PinochleGame game;
  PriorStore priors;
  Bandit rule;
  AnySearch search;
  std::unique_ptr<Root> root;
  bool offers_root = false;
  std::int64_t roots_valued = 0;
  std::array<Node, kActions> inherited{};  // what the root's children had when it became the root
  std::shared_ptr<const Leaves> pending;
  std::vector<Outcome> outcomes;
  Clock::time_point selected;
  double seconds = 0;
};

OpenSearch::OpenSearch(const View& view, const Agent& agent, const Worlds& worlds, ScoreFunction score,
                       const Poll& poll)
    : parts_(std::make_unique<Parts>(view, agent, worlds, score, poll)) {}
OpenSearch::~OpenSearch() = default;

bool OpenSearch::uses_priors() const { return parts_->uses_priors(); }
std::uint64_t OpenSearch::next_seed() { return parts_->root->rng.next(); }

std::shared_ptr<const Leaves> OpenSearch::select(int count) {
  Parts& parts = *parts_;
  Root& root = *parts.root;
  require(!parts.pending, "the last leaves still wait for their backup");
  parts.selected = Clock::now();
  auto leaves = std::make_shared<Leaves>();
  leaves->view = root.view;
  for (const int seat : {0, 1})
    leaves->uncounted[seat] =
        root.view->position.table.scores[seat] - root.decision.position.table.scores[seat];
  leaves->ends.reserve(count);
  if (parts.offers_root) {
    leaves->states.push_back(root.source(root.rng));
    leaves->ends.push_back(0);
    --count;
  }
  std::visit(
      [&](auto& search) {
        const std::span<const State> states = search.select(count, root.source, root.rng);
        leaves->states.insert(leaves->states.end(), states.begin(), states.end());
        for (int leaf = 0; leaf < count; ++leaf) {
          const auto& descent = search.descent(leaf);
          leaves->steps.insert(leaves->steps.end(), descent.path.steps().begin(), descent.path.steps().end());
          if (descent.moves > descent.path.length())
            leaves->steps.push_back(
                static_cast<std::uint8_t>(descent.last_action << 1 | descent.last_player));
          leaves->ends.push_back(static_cast<std::uint32_t>(leaves->steps.size()));
        }
      },
      parts.search);
  return parts.pending = std::move(leaves);
}

void OpenSearch::back_up(std::span<const float> margins, std::span<const float> priors, std::int64_t moves) {
  Parts& parts = *parts_;
  require(parts.pending != nullptr, "no leaves wait for a backup: call select() first");
  const Leaves& leaves = *parts.pending;
  require(margins.size() == leaves.size() && (priors.empty() || priors.size() == leaves.size() * kActions),
          "a backup needs one value, and any priors one row, for each leaf");
  check_finite(margins, priors, leaves);
  if (parts.uses_priors() && !priors.empty()) {
    parts.keep_all_priors(leaves, priors);
  } else if (parts.player.search_options().prior) {
    parts.keep_all_priors(leaves, parts.network_priors(leaves));
  }
  const PinochleGame& game = parts.game;
  const bool for_points = game.objective() == Objective::kPoints;
  parts.outcomes.clear();
  for (std::size_t leaf = parts.offers_root ? 1 : 0; leaf < leaves.size(); ++leaf) {
    const Table& table = leaves.states[leaf].table;
    const float to_come = reward_for(table.player, margins[leaf]);
    // For points this is what `estimate` comes to, in far less time.
    parts.outcomes.push_back(
        {table.is_over() ? game.reward(table)
         : for_points    ? game.reward(static_cast<float>(margin_so_far(table, game.rules())) + to_come, 0, 0)
                         : game.estimate(table, to_come)});
  }
  if (!parts.outcomes.empty())
    parts.outcomes.front().moves = static_cast<int>(std::min<std::int64_t>(moves, INT32_MAX / 2));
  std::visit([&](auto& search) { search.back_up(parts.outcomes); }, parts.search);
  parts.roots_valued += std::exchange(parts.offers_root, false) ? 1 : 0;
  parts.seconds += std::chrono::duration<double>(Clock::now() - parts.selected).count();
  parts.pending.reset();
}

void OpenSearch::follow(const View& view, const Worlds& worlds, const Poll& poll) {
  Parts& parts = *parts_;
  const View& before = *parts.root->view;
  require(!parts.pending, "the last leaves still wait for their backup");
  require(!before.is_typed() && view.position.seat == before.position.seat && view.dealt == before.dealt &&
              view.turned == before.turned && view.rules == before.rules &&
              view.start_scores == before.start_scores && view.history.size() >= before.history.size() &&
              std::equal(before.history.begin(), before.history.end(), view.history.begin()),
          "a search can follow only a later view of its own player in the same deal");
  check_turn(view);
  std::vector<int> actions;
  for (int step = before.history.size(); step < view.history.size(); ++step)
    actions.push_back(id_of(view.history[step].action));
  parts.root = std::make_unique<Root>(view, parts.agent, parts.player, worlds, poll);
  std::visit([&](auto& search) { search.follow(actions); }, parts.search);
  Tree& tree = parts.tree();
  parts.priors.forget_unused(tree);
  parts.inherited = {};
  for (const int id : BitsOf(tree[Tree::kRoot].keys & view.legal()))
    parts.inherited[id] = tree[tree[Tree::kRoot].child(id)];
  parts.roots_valued = 0;
  parts.seconds = 0;
  parts.open_root();
}

Analysis OpenSearch::analysis() const {
  const Parts& parts = *parts_;
  const Actions legal = parts.root->view->legal();
  SearchResult result = std::visit([](const auto& search) { return search.result(); }, parts.search);
  result.iterations += parts.roots_valued;
  for (const int id : BitsOf(legal)) {
    const Node& node = parts.inherited[id];
    if (node.results == 0) continue;
    // The tree keeps no spread, so the inherited results are taken to have that of the new ones.
    Tally& tally = result.rewards[id];
    const double count = node.results;
    const double variance = tally.weight > 1 ? tally.squares / tally.weight - std::pow(tally.mean(), 2)
                                             : std::numeric_limits<double>::infinity();
    tally.add(Tally{count, count * node.mean, count * (variance + std::pow(node.mean, 2)), count});
    result.visits[id] += node.results;
    result.iterations += node.results;
  }
  if (result.visits[result.best()] == 0) result.choice = std::countr_zero(legal);
  Analysis analysis = analysis_of(result, parts.game, legal);
  analysis.seconds = parts.seconds;
  return analysis;
}

std::vector<TreeRow> OpenSearch::tree() const {
  return rows_of(parts_->tree(), parts_->priors, *parts_->root->view, parts_->game, parts_->roots_valued);
}

}  // namespace pinochle
