// Sets up the search that an agent's options describe.
#include <algorithm>

#include "decision.hpp"
#include "pinochle/learn/prior.hpp"
#include "pinochle/search/det_uct.hpp"
#include "pinochle/search/flat.hpp"
#include "pinochle/search/mo_ismcts.hpp"
#include "pinochle/search/parallel.hpp"
#include "worlds.hpp"

namespace pinochle {
namespace {

template <class Rule>
TreeOptions<Rule> tree_options(const AgentConfig& config, Rule rule) {
  return {rule, config.batch, (static_cast<std::size_t>(config.memory) << 20) / config.threads};
}

SearchResult search_trees(const Decision& decision, WorldSource& source, const Budget& budget, Rng& rng) {
  const AgentConfig& config = decision.config;
  const PinochleGame& game = decision.game;
  Rollouts rollouts(game, decision.position.table.trump, decision.rollout_options(), budget.poll);
  const auto exploration = static_cast<float>(config.exploration);
  const TreeOptions<Ucb1> options = tree_options(config, Ucb1{exploration});
  if (config.kind == Kind::kMoIsmcts) return mo_ismcts(game, source, rollouts, budget, rng, options);
  if (config.kind == Kind::kDetUct)
    return det_uct(game, source.take(config.worlds, rng), rollouts, budget, rng, options);
  if (!config.prior) return ismcts(game, source, rollouts, budget, rng, options);
  Evaluator evaluator(*decision.weights, game.rules());
  return ismcts(game, source, rollouts, budget, rng,
                tree_options(config, PolicyPrior(evaluator, game.rules(), exploration)));
}

SearchResult search_flat(const Decision& decision, WorldSource& source, const Budget& budget, Rng& rng) {
  const Position& position = decision.position;
  const RolloutOptions options = decision.rollout_options();
  Rollouts rollouts(decision.game, position.table.trump, options, budget.poll);
  const Actions legal = decision.view.legal();
  // Solving is so slow that a deadline must be looked at after each world.
  const int batch = options.solve && budget.ms > 0 ? 1 : 16;
  if (source.is_uniform() && rollouts.runs_in_lanes() && !(options.solve && position.table.in_playoff())) {
    LaneWorlds worlds(position, rollouts);
    return flat(worlds, position.seat, legal, budget, rng, batch);
  }
  // Without chance in the rollouts, one pass through a complete list of worlds says all.
  const bool once = options.policy != RolloutPolicy::kRandom;
  SharedWorlds worlds(decision.game, [&](Rng& luck) { return source.next(once, luck); }, std::ref(rollouts));
  SearchResult result = flat(worlds, position.seat, legal, budget, rng, batch);
  result.exact = once && result.iterations == source.listed() * count_bits(legal);
  return result;
}

}  // namespace

Verdict run_search(const Decision& decision) {
  const AgentConfig& config = decision.config;
  const bool is_flat =
      config.kind == Kind::kFlat || config.kind == Kind::kPimc || config.kind == Kind::kChampion;
  if (is_flat && config.prior && !decision.position.table.in_playoff()) return run_guided_search(decision);
  const Budget whole = decision.budget();
  const Timer timer(whole);
  const std::vector<WeightedWorld> list = list_worlds(decision);
  const bool shares_list = is_flat && !list.empty() && config.rollout != RolloutPolicy::kRandom;
  // Each thread's share needs an iteration, or its worlds would be left out of an "exact" result.
  const int sharers = std::min({config.threads, static_cast<int>(list.size()),
                                config.iterations > 0 ? config.iterations : config.threads});
  const int threads = shares_list ? sharers : config.threads;
  const SearchResult result =
      root_parallel(threads, timer.rest(), decision.seed, [&](int thread, const Budget& budget, Rng& rng) {
        const Timer setup(budget);
        WorldSource source(decision, shares_list ? share_of(list, thread, threads) : list, rng, budget.poll);
        return is_flat ? search_flat(decision, source, setup.rest(), rng)
                       : search_trees(decision, source, setup.rest(), rng);
      });
  return {result, action_with_id(result.best())};
}

}  // namespace pinochle
