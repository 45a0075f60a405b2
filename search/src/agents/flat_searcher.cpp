#include "agents/flat_searcher.hpp"

#include <algorithm>

#include "agents/compared_worlds.hpp"
#include "pinochle/search/flat.hpp"
#include "pinochle/search/parallel.hpp"

namespace pinochle {
namespace {

// The part of a list that is one thread's, when each world is to be played once.
std::span<const WeightedWorld> share_of(std::span<const WeightedWorld> list, int thread, int threads) {
  const std::size_t first = list.size() * thread / threads;
  return list.subspan(first, list.size() * (thread + 1) / threads - first);
}

SearchResult compare_actions(const Decision& decision, const SearchOptions& settings, Workplace& place,
                             const Budget& budget, Rng& rng) {
  constexpr int kWorldsAtATime = 16;
  const Position& position = decision.position;
  const RolloutOptions options = settings.rollout_options(decision);
  const Actions legal = decision.view.legal();
  // Solving is so slow that a deadline must be looked at after each world.
  const int batch = options.solve && budget.ms > 0 ? 1 : kWorldsAtATime;
  GuidedRollouts rollouts(decision.game, position.table.trump, options, settings.guidance_for(decision),
                          place.evaluator.get(), budget.poll);
  if (place.source.is_uniform() && !rollouts.asks_evaluator() && rollouts.plain().runs_in_lanes() &&
      !(options.solve && position.table.in_playoff())) {
    LaneWorlds worlds(position, rollouts.plain());
    return flat(worlds, position.seat, legal, budget, rng, batch);
  }
  ComparedWorlds worlds(decision, place.source, rollouts);
  SearchResult result = flat(worlds, position.seat, legal, budget, rng, batch);
  result.exact = !rollouts.uses_chance() && result.iterations == place.source.listed() * count_bits(legal);
  return result;
}

}  // namespace

Verdict flat_search(const Decision& decision, const SearchOptions& options) {
  const Budget whole = options.budget(decision);
  const Timer timer(whole);
  const std::vector<WeightedWorld> list = options.listed_worlds(decision);
  const bool shares_list = !list.empty() && options.rollouts.policy != RolloutPolicy::kRandom;
  // Each thread's share needs an iteration, or its worlds would be left out of an "exact" result.
  const int sharers = std::min({options.threads, static_cast<int>(list.size()),
                                options.iterations > 0 ? options.iterations : options.threads});
  const int threads = shares_list ? sharers : options.threads;
  const SearchResult result =
      root_parallel(threads, timer.rest(), decision.seed, [&](int thread, const Budget& budget, Rng& rng) {
        const Timer setup(budget);
        Workplace place(decision, options, shares_list ? share_of(list, thread, threads) : list, rng,
                        budget.poll);
        return compare_actions(decision, options, place, setup.rest(), rng);
      });
  return {result, action_with_id(result.best())};
}

}  // namespace pinochle
