#include "analysis/open_search.hpp"

#include <chrono>
#include <cmath>
#include <stdexcept>
#include <string>

#include "agents/registry.hpp"
#include "agents/searcher.hpp"
#include "analysis/open_root.hpp"
#include "networks/choice.hpp"
#include "networks/weights.hpp"
#include "pinochle/notation.hpp"

namespace pinochle {
namespace {

OpenPlan plan_of(const Agent& agent, bool has_budget, ScoreFunction score) {
  if (agent.name() != "ismcts")
    throw std::invalid_argument("a Search takes the options of ismcts, not of " + std::string(agent.name()));
  const std::unique_ptr<Player> player = player_from(agent.spec());
  const auto& searcher = dynamic_cast<const Searcher&>(*player);
  OpenPlan plan = {searcher.search_options(), searcher.aim(), agent.weights(), agent.seed(), score};
  SearchOptions& options = plan.options;
  if (options.root == RootChoice::kSelect && !has_budget) options.iterations = 0;
  if (options.root != RootChoice::kSelect && options.iterations == 0)
    throw std::invalid_argument("halving and gumbel share out a budget, so name its iterations");
  if (score != nullptr && options.selection != Selection::kUcb1 && options.selection != Selection::kPuct)
    throw std::invalid_argument("a rule of your own goes with selection=ucb1 or selection=puct");
  return plan;
}

void check_finite(std::span<const float> to_come, std::span<const float> priors, const Leaves& leaves) {
  // Far beyond any score, and small enough that sums of squares stay finite.
  constexpr float kLargest = 1e9F;
  for (std::size_t i = 0; i < to_come.size(); ++i) {
    if (!(std::abs(to_come[i]) <= kLargest))
      throw std::invalid_argument("value " + std::to_string(i) + " is NaN, infinite or beyond 1e9");
  }
  for (std::size_t i = 0; i < priors.size(); ++i) {
    // A masked softmax gives NaN where the deal is over.
    const bool usable = priors[i] >= 0 && priors[i] <= kLargest;
    if (!usable && !leaves.worlds[i / kActions].state.is_over())
      throw std::invalid_argument("row " + std::to_string(i / kActions) +
                                  " of the priors is negative, NaN or beyond 1e9");
  }
}

// The policy's, and even ones where it has no say.
std::vector<float> network_priors(const Leaves& leaves, const OpenPlan& plan, const Poll& poll) {
  std::vector<float> priors(leaves.size() * kActions, 1);
  std::vector<std::size_t> rows;
  std::vector<Moment> moments;
  std::vector<Logits> logits;
  const auto rules_of = [&](std::size_t leaf) -> const Rules& { return leaves.origin(leaf).view.rules; };
  in_slices_by_rules(leaves.size(), rules_of, poll, [&](std::size_t first, std::size_t count) {
    const PinochleGame game(rules_of(first), plan.objective);
    rows.clear();
    moments.clear();
    for (std::size_t leaf = first; leaf < first + count; ++leaf) {
      const TracedState& world = leaves.worlds[leaf];
      if (world.state.table.in_playoff() || count_bits(game.legal(world.state)) < 2) continue;
      rows.push_back(leaf);
      moments.push_back(world.moment());
    }
    logits.resize(rows.size());
    if (!rows.empty()) thread_evaluator(plan.model, game.rules())->policy(moments, logits);
    for (std::size_t i = 0; i < rows.size(); ++i)
      std::ranges::copy(softmax(logits[i], game.legal(leaves.worlds[rows[i]].state)),
                        &priors[rows[i] * kActions]);
  });
  return priors;
}

}  // namespace

struct OpenSearch::Parts {
  // The roots share their own, as any thread may drive the search.
  Evaluator* evaluator_for(const Rules& given) {
    if (!plan.model) return nullptr;
    const Rules rules = PinochleGame(given, plan.objective).rules();
    auto found = std::ranges::find(evaluators, rules, &decltype(evaluators)::value_type::first);
    if (found == evaluators.end()) found = evaluators.emplace(found, rules, plan.model->evaluator(rules));
    return found->second.get();
  }

  std::vector<std::unique_ptr<OpenPosition>> positions_of(std::span<const View> views,
                                                          std::span<const GivenWorlds> worlds,
                                                          const Poll& poll) {
    if (!worlds.empty() && worlds.size() != views.size()) {
      throw std::invalid_argument("got " + std::to_string(worlds.size()) + " lists of worlds for " +
                                  std::to_string(views.size()) + " views");
    }
    const GivenWorlds none;
    std::vector<std::unique_ptr<OpenPosition>> positions;
    for (std::size_t root = 0; root < views.size(); ++root) {
      if (poll) poll();
      try {
        if (!roots.empty()) roots[root]->check_follows(views[root]);
        positions.push_back(std::make_unique<OpenPosition>(views[root], worlds.empty() ? none : worlds[root],
                                                           plan, evaluator_for(views[root].rules), poll));
      } catch (const std::invalid_argument& error) {
        if (views.size() == 1) throw;
        throw std::invalid_argument("root " + std::to_string(root) + ": " + error.what());
      }
    }
    return positions;
  }

  void note_origins() {
    std::vector<std::shared_ptr<const Origin>> all;
    all.reserve(roots.size());
    for (const std::unique_ptr<OpenRoot>& root : roots) all.push_back(root->position().origin());
    origins = std::make_shared<const decltype(all)>(std::move(all));
  }

  void refuse_waiting() const {
    if (pending && pending->size() > 0)
      throw std::invalid_argument("the last leaves still wait for their backup");
  }

  void check(const Forced& forced) const {
    if (plan.options.root != RootChoice::kSelect)
      throw std::invalid_argument(
          "your own actions and worlds go with root=select, as they are the root rule");
    std::vector<std::int64_t> counts(roots.size());
    for (std::size_t row = 0; row < forced.roots.size(); ++row) {
      const auto refuse = [row](const std::string& reason) {
        throw std::invalid_argument("row " + std::to_string(row) + ": " + reason);
      };
      const std::int64_t root = forced.roots[row];
      if (root < 0 || root >= std::ssize(roots)) refuse("there is no root " + std::to_string(root));
      if (++counts[root] > roots[root]->left()) refuse("the budget of its root is spent");
      const OpenPosition& position = roots[root]->position();
      if (!forced.actions.empty()) {
        const std::int64_t id = forced.actions[row];
        const Actions legal = position.decision().allowed;
        if (id < 0 || id >= kActions || (legal >> id & 1) == 0)
          refuse("action " + std::to_string(id) + " is not legal; choose from " + actions_to_text(legal));
      }
      if (!forced.worlds.empty() &&
          (forced.worlds[row] < 0 || forced.worlds[row] >= position.given_worlds())) {
        refuse("there is no world " + std::to_string(forced.worlds[row]) + " among the " +
               std::to_string(position.given_worlds()) + " that the search was given");
      }
    }
  }

  void start_leaves(std::int64_t count) {
    if (count > kMostLeaves)
      throw std::invalid_argument("a select may give at most 4,000,000 leaves, not " + std::to_string(count));
    selected = std::chrono::steady_clock::now();
    auto leaves = std::make_shared<Leaves>();
    leaves->origins = origins;
    leaves->worlds.reserve(count);
    leaves->sources.reserve(count);
    descents.reserve(count);
    pending = std::move(leaves);
  }

  template <auto kChoose>
  void add_leaf(const Leaves::Source& source, const Poll& poll) {
    constexpr std::size_t kBetweenPolls = 64;
    const std::size_t leaf = pending->size();
    if (leaf % kBetweenPolls == kBetweenPolls - 1 && poll) poll();
    if (leaf == descents.size()) descents.emplace_back();
    (*roots[source.root].*kChoose)(pending->worlds.emplace_back(), pending->sources.emplace_back(source),
                                   descents[leaf]);
  }

  OpenPlan plan;
  std::vector<std::pair<Rules, std::unique_ptr<Evaluator>>> evaluators;
  std::vector<std::unique_ptr<OpenRoot>> roots;
  std::shared_ptr<const std::vector<std::shared_ptr<const Origin>>> origins;
  std::shared_ptr<Leaves> pending;
  std::vector<Descent> descents;
  std::chrono::steady_clock::time_point selected;
};

OpenSearch::OpenSearch(std::span<const View> views, std::span<const GivenWorlds> worlds, const Agent& agent,
                       bool has_budget, ScoreFunction score, const Poll& poll)
    : parts_(std::make_unique<Parts>()) {
  if (views.size() > kMostRoots) throw std::invalid_argument("a Search may have at most 100,000 views");
  parts_->plan = plan_of(agent, has_budget, score);
  for (std::unique_ptr<OpenPosition>& position : parts_->positions_of(views, worlds, poll)) {
    if (poll) poll();
    parts_->roots.push_back(std::make_unique<OpenRoot>(std::move(position), parts_->plan));
  }
  parts_->note_origins();
}

OpenSearch::~OpenSearch() = default;

bool OpenSearch::uses_priors() const {
  return parts_->plan.has_priors() || parts_->plan.options.root == RootChoice::kGumbel;
}

const std::shared_ptr<Leaves>& OpenSearch::leaves() const { return parts_->pending; }

void OpenSearch::select(int count, const Poll& poll) {
  Parts& parts = *parts_;
  parts.refuse_waiting();
  const auto share = [&](const OpenRoot& root) { return std::min<std::int64_t>(count, root.ready()); };
  std::int64_t total = 0;
  for (const std::unique_ptr<OpenRoot>& root : parts.roots) total += share(*root);
  parts.start_leaves(total);
  for (int root = 0; root < std::ssize(parts.roots); ++root) {
    for (std::int64_t left = share(*parts.roots[root]); left > 0; --left)
      parts.add_leaf<&OpenRoot::next>({root}, poll);
  }
}

void OpenSearch::select(const Forced& forced, const Poll& poll) {
  Parts& parts = *parts_;
  parts.refuse_waiting();
  parts.check(forced);
  parts.start_leaves(std::ssize(forced.roots));
  for (std::size_t row = 0; row < forced.roots.size(); ++row) {
    const auto own = [row](std::span<const std::int64_t> column) {
      return column.empty() ? Leaves::kNone : static_cast<std::int32_t>(column[row]);
    };
    parts.add_leaf<&OpenRoot::force>({own(forced.roots), own(forced.actions), own(forced.worlds)}, poll);
  }
}

void OpenSearch::back_up(std::span<float> to_come, std::span<const float> priors, const Poll& poll) {
  Parts& parts = *parts_;
  if (!parts.pending) throw std::invalid_argument("no leaves wait for a backup: call select() first");
  Leaves& leaves = *parts.pending;
  if (to_come.size() != leaves.size() || (!priors.empty() && priors.size() != leaves.size() * kActions))
    throw std::invalid_argument("a backup needs one value, and any priors one row, for each leaf");
  check_finite(to_come, priors, leaves);
  std::vector<float> shipped;
  if (priors.empty() && parts.plan.options.prior) priors = shipped = network_priors(leaves, parts.plan, poll);
  leaves.moves.resize(leaves.size());
  for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf) {
    to_come[leaf] = parts.roots[leaves.sources[leaf].root]->back_up(
        leaves.worlds[leaf], parts.descents[leaf], to_come[leaf],
        priors.empty() ? priors : priors.subspan(leaf * kActions, kActions), leaves.moves[leaf]);
  }
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - parts.selected).count();
  const double each = seconds / static_cast<double>(std::max<std::size_t>(leaves.size(), 1));
  for (const Leaves::Source& source : leaves.sources) parts.roots[source.root]->seconds += each;
  parts.pending.reset();
}

void OpenSearch::follow(std::span<const View> views, std::span<const GivenWorlds> worlds, const Poll& poll) {
  Parts& parts = *parts_;
  parts.refuse_waiting();
  if (views.size() != parts.roots.size()) {
    throw std::invalid_argument("got " + std::to_string(views.size()) + " views for " +
                                std::to_string(parts.roots.size()) + " roots");
  }
  std::vector<std::unique_ptr<OpenPosition>> positions = parts.positions_of(views, worlds, poll);
  for (std::size_t root = 0; root < views.size(); ++root)
    parts.roots[root]->follow(std::move(positions[root]));
  parts.note_origins();
  parts.pending.reset();
}

std::vector<Analysis> OpenSearch::analyses(const Poll& poll) const {
  std::vector<Analysis> all;
  all.reserve(parts_->roots.size());
  for (const std::unique_ptr<OpenRoot>& root : parts_->roots) {
    if (poll) poll();
    all.push_back(root->analysis());
  }
  return all;
}

std::vector<TreeRow> OpenSearch::tree(int root) const {
  if (root < 0 || root >= std::ssize(parts_->roots))
    throw std::invalid_argument("there is no root " + std::to_string(root));
  return parts_->roots[root]->tree_rows();
}

}  // namespace pinochle
