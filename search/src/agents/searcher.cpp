#include "agents/searcher.hpp"

#include "agents/deal_memory.hpp"
#include "agents/parts/deal_clock.hpp"
#include "agents/parts/last_draw.hpp"
#include "agents/parts/root_rules.hpp"
#include "agents/parts/rounds.hpp"
#include "fast/forest.hpp"
#include "fast/lone_search.hpp"
#include "pinochle/search/ismcts.hpp"
#include "pinochle/search/parallel.hpp"

namespace pinochle {

std::vector<WeightedWorld> listed_worlds(const Decision& decision, const SearchOptions& options,
                                         const Evidence& evidence) {
  if (decision.turn.truth != nullptr) {
    State state = *decision.turn.truth;
    state.table = decision.position.table;
    return {{state}};
  }
  return list_worlds(evidence, options.worlds, decision.seed);
}

SearchResult compare_actions(const Decision& decision, const SearchOptions& given, bool solves) {
  const SearchOptions options = given.at(decision);
  const Budget budget = {options.iterations, options.ms, decision.turn.poll};
  const Timer timer(budget);
  SearchTeam team(decision, options.threads);
  const std::vector<WeightedWorld> list = listed_worlds(decision, options, team.evidence());
  const bool at_last_draw = decision.position.table.trick == kStockTricks - 1;
  const bool covers =
      !list.empty() && plays_each_world_once(options) &&
      (options.iterations > 0 ? std::ssize(list) * count_bits(decision.allowed) <= options.iterations
                              : at_last_draw);
  SearchResult result =
      search_in_rounds(decision, options, list, *root_rule_for(decision, options, covers), team, timer);
  if (solves && covers && result.exact && options.guidance.value && options.root == RootChoice::kHalving &&
      at_last_draw)
    solve_last_draw(decision, options, list, team, timer, result);
  return result;
}

SearchResult Searcher::search(const Decision& decision) const {
  if (deal_ms == 0) return search(decision, settings);
  const Table& table = decision.position.table;
  const DealClock clock = {deal_ms, !solver};
  Carried<double>& ms_left = decision.turn.memory.ms_left;
  const auto earlier = ms_left.recall(decision.view);
  const double left = earlier ? earlier->second : clock.usually_left(table);
  SearchOptions options = settings;
  options.ms = std::min(clock.share(table, left), settings.ms > 0 ? settings.ms : deal_ms);
  const Budget unlimited;
  const Timer timer(unlimited);
  const SearchResult result = search(decision, options);
  ms_left.keep(decision.view, left - timer.elapsed_ms());
  return result;
}

SearchResult Searcher::search(const Decision& decision, const SearchOptions& given) const {
  const SearchOptions options = given.at(decision);
  if (options.root != RootChoice::kSelect) return compare_actions(decision, given, solver);
  const Budget whole = {options.iterations, options.ms, decision.turn.poll};
  const Timer timer(whole);
  const std::vector<WeightedWorld> list =
      listed_worlds(decision, options, decision.evidence(decision.evaluator().get(), decision.turn.poll));
  return root_parallel(options.threads, timer.rest(), decision.seed,
                       [&](int /*thread*/, const Budget& budget, Rng& rng) {
                         const Timer setup(budget);
                         ThreadParts parts(decision, options, list, rng, budget.poll);
                         return grow(decision, options, parts, setup.rest(), rng);
                       });
}

SearchResult Searcher::grow(const Decision& decision, const SearchOptions& options, ThreadParts& parts,
                            const Budget& budget, Rng& rng) const {
  if (is_textbook(options) && parts.source.is_uniform() && Forest::has_room(budget, parts.tree.most_bytes)) {
    const Root root = {decision.position, rng};
    const Ucb1 rule = {static_cast<float>(options.exploration)};
    if (options.batch == 1) return search_alone(decision.game, root, rule, budget);
    if (const auto result = search_in_batches(decision.game, root, rule, options.batch, budget))
      return *result;
  }
  return with_parts(
      decision, options, parts, [&](const auto& game, auto world_of, auto& rollout, const auto& tree) {
        return ismcts(
            game, [&](Rng& luck) { return world_of(parts.source(luck)); }, rollout, budget, rng, tree);
      });
}

int Searcher::textbook_behaviour() const {
  return uses_networks() || settings.batch > 1 || settings.rollouts.repeats > 1 ? 2 : 1;
}

bool Searcher::is_textbook(const SearchOptions& options) const {
  return is_single_observer() && objective == Objective::kPoints && options.is_plain() &&
         !options.uses_networks() && options.rollouts.policy == RolloutPolicy::kRandom &&
         !options.rollouts.solve && options.rollouts.repeats == 1 && options.expand == 1 &&
         options.depth == SearchOptions::kAnyDepth;
}

bool Searcher::searches_many_roots() const {
  // Sixteen usual trees then take less than the memory that one is allowed.
  const bool has_room = Forest::has_room({settings.iterations}, settings.bytes_for_each(4));
  return is_textbook(settings) && !cheats() && settings.batch == 1 && settings.threads == 1 &&
         settings.ms == 0 && deal_ms == 0 && settings.playoff_expand <= 1 && !settings.worlds.enumerate &&
         has_room;
}

std::vector<SearchResult> Searcher::search_all(std::span<const Decision> decisions) const {
  std::vector<Root> roots;
  for (const Decision& decision : decisions)
    roots.push_back({decision.position, Rng(derive_seed(decision.seed, 0))});
  const Decision& any = decisions.front();
  return search_roots(any.game, roots, Ucb1{static_cast<float>(settings.exploration)}, settings.iterations,
                      any.turn.poll);
}

Options Searcher::options() {
  Options all;
  all.add("iterations", settings.iterations, 0, Budget::kMostIterations, "rollouts a move; 0 for no limit");
  all.add("ms", settings.ms, 0, 86'400'000, "milliseconds a move; 0 for no limit");
  all.add("deal_ms", deal_ms, 0, 86'400'000, "milliseconds for all its searches in a deal; 0 for no limit");
  all.add("threads", settings.threads, 1, 256, "threads that share the iterations");
  all.add("objective", objective, {"points", "match"}, "the deal's margin, or the chance to win the match");
  all.add("rollout", settings.rollouts.policy, {"random", "greedy", "policy", "mast", "nast", "epic"},
          "who plays the rollouts");
  all.add("epsilon", settings.rollouts.epsilon, 0, 1, "the share of random choices in mast, nast and epic");
  if (!cheats())
    all.add("enumerate", settings.worlds.enumerate,
            "go through all worlds when few are left, instead of sampling");
  add_own(all);
  add_solver(all);
  add_weights_and_habits(all);
  return all;
}

void Searcher::add_selection(Options& options) {
  options.add("selection", settings.selection, {"ucb1", "ucb1_tuned", "puct", "exp3", "regret_matching"},
              "how a descent picks its actions");
  options.add("exploration", settings.exploration, 0, 100,
              "the selection rule's constant, in hundreds of points");
  options.add("memory", settings.memory, 1, 65'536, "megabytes for the trees of all threads");
}

void Searcher::add_batch(Options& options) {
  options.add("batch", settings.batch, 1, 256, "leaves rolled out together, in vector lanes");
}

void Searcher::add_root(Options& options) {
  options.add("root", settings.root, {"select", "halving", "gumbel"}, "how the root's actions are chosen");
  options.add("considered", settings.considered, 0, kActions,
              "the prior's actions that halving or gumbel starts with; 0 for 6 or 16");
}

void Searcher::add_depth(Options& options) {
  options.add("expand", settings.expand, 1, Budget::kMostIterations,
              "the visits after which a node takes over from the rollout");
  options.add("depth", settings.depth, 0, 100, "the most actions in a descent: 1 is flat; 0 for no limit");
  options.add("playoff_expand", settings.playoff_expand, 0, Budget::kMostIterations,
              "if above 0, the playoff is searched with root=select, no depth limit and this expand");
  options.add("rave", settings.rave, 0, 1e6, "the visits at which RAVE's mean weighs half; 0 for no RAVE");
}

void Searcher::add_networks(Options& options) {
  options.add("prior", settings.prior, "start from the policy network's choice");
  options.add("value", settings.guidance.value, "end rollouts early, with the value networks' estimate");
  options.add("horizon", settings.guidance.horizon, 0, kStockTricks,
              "tricks that a rollout plays before that estimate");
  options.add("inference", settings.worlds.inference,
              "weight worlds by what the opponent's actions say of their hand");
  options.add("particles", settings.worlds.particles, 0, 256,
              "decks that explain all of the opponent's play in the deal; 0 for the belief network alone");
}

}  // namespace pinochle
