#include "analysis/open_root.hpp"

#include <cmath>
#include <limits>
#include <stdexcept>

#include "agents/parts/root_rules.hpp"
#include "networks/choice.hpp"

namespace pinochle {
namespace {

std::size_t bytes_of(const OpenPlan& plan) { return static_cast<std::size_t>(plan.options.memory) << 20; }

}  // namespace

OpenRoot::OpenRoot(std::unique_ptr<OpenPosition> position, const OpenPlan& plan)
    : plan_(plan),
      position_(std::move(position)),
      game_(position_->decision().game),
      traced_{game_},
      priors_(bytes_of(plan) / 2),
      rule_{plan.options.prior ? Selection::kPuct : plan.options.selection,
            static_cast<float>(plan.options.exploration), plan.score, &priors_},
      search_(started()) {
  open();
}

OpenRoot::AnySearch OpenRoot::started() {
  const auto tree = plan_.options.tree(rule_, 1);
  if (!rule_.keeps_notes())
    return Stepwise<TracedGame, Ucb1>(traced_,
                                      {{rule_.exploration}, 1, bytes_of(plan_), tree.expand, tree.depth});
  // The priors get the other half.
  return Stepwise<TracedGame, Bandit>(
      traced_, {rule_, 1, bytes_of(plan_) / (plan_.has_priors() ? 2 : 1), tree.expand, tree.depth});
}

Tree& OpenRoot::tree() {
  return std::visit([](auto& search) -> Tree& { return search.tree(); }, search_);
}

void OpenRoot::open() {
  const SearchOptions& options = plan_.options;
  const Decision& decision = position_->decision();
  const bool selects = options.root == RootChoice::kSelect;
  // The caller's worlds are played as they are.
  traced_.pairs_draws = !selects && position_->given_worlds() == 0;
  offers_itself_ =
      !options.prior && (selects ? rule_.kind == Selection::kPuct : options.root == RootChoice::kGumbel);
  margin_ = plan_.objective == Objective::kPoints ? margin_of(decision.view) : 0;
  own_visits_ = spent_ = 0;
  seconds = 0;
  rounds_.reset();
  if (!selects && !offers_itself_) start_rounds(root_rule_for(decision, options, false));
  if (options.prior && !decision.position.table.in_playoff()) {
    const Logits logits = logits_at(position_->evaluator(), {decision.position, &decision.trail});
    priors_.keep(tree(), Tree::kRoot, softmax(logits, decision.allowed), decision.allowed);
  }
}

SearchOptions OpenRoot::remaining_options() const {
  SearchOptions options = plan_.options;
  options.iterations = static_cast<int>(std::max<std::int64_t>(left(), 1));
  return options;
}

void OpenRoot::start_rounds(std::unique_ptr<RootRule> rule) {
  rounds_.emplace(std::move(rule), position_->decision().allowed, remaining_options().iterations);
}

std::int64_t OpenRoot::left() const {
  return (plan_.options.iterations > 0 ? plan_.options.iterations : Budget::kMostIterations) - spent_;
}

std::int64_t OpenRoot::ready() const {
  if (plan_.options.root == RootChoice::kSelect) return left();
  return rounds_ ? rounds_->ready() : 1;
}

void OpenRoot::next(TracedState& leaf, Leaves::Source& source, Descent& descent) {
  if (rounds_) {
    if (rounds_->needs_world()) position_->sample(shared_world_, shared_source_);
    leaf = shared_world_;
    source = {source.root, rounds_->take(), shared_source_.world, shared_source_.luck};
  } else {
    position_->sample(leaf, source);
  }
  if (std::exchange(offers_itself_, false)) {
    descent.moves = 0;
    ++spent_;
  } else {
    descend(leaf, source, descent);
  }
}

void OpenRoot::force(TracedState& leaf, Leaves::Source& source, Descent& descent) {
  source.world == Leaves::kNone ? position_->sample(leaf, source) : position_->take_given(leaf, source);
  descend(leaf, source, descent);
}

void OpenRoot::descend(TracedState& leaf, Leaves::Source& source, Descent& descent) {
  static_assert(Leaves::kNone == Descent::kAnyAction);
  std::visit([&](auto& search) { search.descend(leaf, descent, source.action, position_->rng()); }, search_);
  source.action = descent.first_action;
  ++spent_;
}

float OpenRoot::back_up(const TracedState& leaf, Descent& descent, float to_come,
                        std::span<const float> priors, int moves) {
  const Table& table = leaf.state.table;
  const float margin = reward_for(table.player, to_come);
  // For points this is what `estimate` comes to, in far less time.
  const float reward =
      table.is_over() ? game_.reward(table)
      : game_.objective() == Objective::kPoints
          ? game_.reward(static_cast<float>(margin_so_far(table, game_.rules())) + margin, 0, 0)
          : game_.estimate(table, margin);
  const float own = reward_for(position_->decision().position.seat, reward);
  if (descent.moves == 0) {
    back_up_root(own, priors);
  } else {
    if (!priors.empty() && plan_.has_priors()) keep_priors(leaf, descent, priors);
    std::visit([&](auto& search) { search.back_up(descent, {reward, moves}); }, search_);
    if (rounds_) rounds_->add(own);
  }
  return static_cast<float>(game_.shown(own) - margin_);
}

void OpenRoot::back_up_root(float reward, std::span<const float> priors) {
  const Decision& decision = position_->decision();
  ++own_visits_;
  if (!priors.empty() && plan_.has_priors()) priors_.keep(tree(), Tree::kRoot, priors, decision.allowed);
  if (plan_.options.root != RootChoice::kGumbel) return;
  ByAction logits{};
  for (const int id : BitsOf(priors.empty() ? 0 : decision.allowed))
    logits[id] = std::log(std::max(priors[id], std::numeric_limits<float>::min()));
  start_rounds(gumbel_for(decision, remaining_options(), logits, reward));
}

void OpenRoot::keep_priors(const TracedState& leaf, const Descent& descent, std::span<const float> priors) {
  if (descent.path.length() < descent.moves) return;  // the tree was full
  Tree& own = tree();
  std::uint32_t node = Tree::kRoot;
  for (int step = 0; step < descent.moves; ++step) node = own[node].child(descent.path.key(step));
  priors_.keep(own, node, priors, game_.legal(leaf.state));
}

void OpenRoot::check_follows(const View& view) const {
  const View& before = position_->decision().view;
  if (before.is_typed() || view.position.seat != before.position.seat || view.dealt != before.dealt ||
      view.turned != before.turned || view.rules != before.rules ||
      view.start_scores != before.start_scores || view.history.size() < before.history.size() ||
      !std::equal(before.history.begin(), before.history.end(), view.history.begin()))
    throw std::invalid_argument("a search can follow only a later view of its own player in the same deal");
}

void OpenRoot::follow(std::unique_ptr<OpenPosition> position) {
  const Trail& trail = position->decision().trail;
  std::vector<int> actions;
  for (int step = position_->decision().trail.size(); step < trail.size(); ++step)
    actions.push_back(id_of(trail.action(step)));
  position_ = std::move(position);
  std::visit([&](auto& search) { search.follow(actions); }, search_);
  Tree& kept = tree();
  priors_.forget_unused(kept);
  inherited_.clear();
  for (const int id : BitsOf(kept[Tree::kRoot].keys & position_->decision().allowed)) {
    const Node& child = kept[kept[Tree::kRoot].child(id)];
    // A root rule compares the actions afresh, in shared worlds.
    if (child.results > 0 && plan_.options.root == RootChoice::kSelect) inherited_.emplace_back(id, child);
  }
  open();
}

Analysis OpenRoot::analysis() const {
  const SearchResult& grown =
      std::visit([](const auto& search) -> const SearchResult& { return search.result(); }, search_);
  SearchResult result = rounds_ ? rounds_->result() : grown;
  result.iterations = grown.iterations + own_visits_;
  result.moves = grown.moves;
  result.nodes = grown.nodes;
  result.depth = grown.depth;
  for (const auto& [id, node] : inherited_) {
    // The tree keeps no spread, so the inherited results are taken to have that of the new ones.
    Tally& tally = result.rewards[id];
    const double count = node.results;
    const double variance = tally.weight > 1 ? tally.squares / tally.weight - std::pow(tally.mean(), 2)
                                             : std::numeric_limits<double>::infinity();
    tally.add(Tally{count, count * node.mean, count * (variance + std::pow(node.mean, 2)), count});
    result.visits[id] += node.results;
    result.iterations += node.results;
  }
  const Decision& decision = position_->decision();
  if (!rounds_ && result.visits[result.best()] == 0) result.choice = std::countr_zero(decision.allowed);
  Analysis analysis = analysis_of(result, decision);
  analysis.seconds = seconds;
  return analysis;
}

std::vector<TreeRow> OpenRoot::tree_rows() const {
  const Tree& own = std::visit([](const auto& search) -> const Tree& { return search.tree(); }, search_);
  return rows_of(own, priors_, position_->decision().view, game_, own_visits_);
}

}  // namespace pinochle
