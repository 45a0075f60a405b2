#include "agents/tree_searcher.hpp"

#include <stdexcept>

#include "agents/forest.hpp"
#include "agents/lone_search.hpp"
#include "networks/prior.hpp"
#include "pinochle/search/ismcts.hpp"
#include "pinochle/search/parallel.hpp"

namespace pinochle {

void TreeSearcher::add_tree(Options& options, bool with_batch) {
  options.add("selection", tree.selection, {"ucb1", "ucb1_tuned", "puct", "exp3", "regret_matching"},
              "how a descent picks its actions");
  options.add("exploration", tree.exploration, 0, 100,
              "the selection rule's constant, in hundreds of points");
  options.add("memory", tree.memory, 1, 65'536, "megabytes for the trees of all threads");
  if (with_batch) options.add("batch", tree.batch, 1, 256, "leaves rolled out together, in vector lanes");
}

void TreeSearcher::check_options() const {
  if (settings.prior && tree.selection != Selection::kUcb1 && tree.selection != Selection::kPuct)
    throw std::invalid_argument("prior=on selects by PUCT, so it takes no other selection");
}

// But for its batch and its worlds.
bool TreeSearcher::is_textbook() const {
  const RolloutOptions& rollouts = settings.rollouts;
  return is_single_observer() && objective == Objective::kPoints && tree.selection == Selection::kUcb1 &&
         !settings.uses_networks() && rollouts.policy == RolloutPolicy::kRandom && !rollouts.solve &&
         rollouts.repeats == 1;
}

bool TreeSearcher::searches_abreast(const Rules& rules) const {
  // Sixteen usual trees then take less than the memory that one is allowed.
  const bool has_room = Forest::has_room({settings.iterations}, tree_options(Ucb1()).most_bytes / 4);
  return is_textbook() && tree.batch == 1 && settings.threads == 1 && settings.ms == 0 &&
         !settings.worlds.enumerate && has_room && lanes_can_search(PinochleGame(rules));
}

std::vector<Verdict> TreeSearcher::search_all(std::span<const Decision> decisions) const {
  std::vector<Root> roots;
  for (const Decision& decision : decisions)
    roots.push_back({decision.position, Rng(derive_seed(decision.seed, 0))});
  const Decision& any = decisions.front();
  std::vector<Verdict> verdicts;
  for (const SearchResult& result : search_abreast(
           any.game, roots, Ucb1{static_cast<float>(tree.exploration)}, settings.iterations, any.turn.poll))
    verdicts.push_back({result, action_with_id(result.best())});
  return verdicts;
}

Verdict TreeSearcher::search(const Decision& decision) const {
  const Budget whole = settings.budget(decision);
  const Timer timer(whole);
  const std::vector<WeightedWorld> list = settings.listed_worlds(decision);
  const SearchResult result = root_parallel(settings.threads, timer.rest(), decision.seed,
                                            [&](int /*thread*/, const Budget& budget, Rng& rng) {
                                              const Timer setup(budget);
                                              Workplace place(decision, settings, list, rng, budget.poll);
                                              return grow(decision, place, setup.rest(), rng);
                                            });
  return {result, action_with_id(result.best())};
}

SearchResult TreeSearcher::grow(const Decision& decision, Workplace& place, const Budget& budget,
                                Rng& rng) const {
  const auto plain = tree_options(Ucb1{static_cast<float>(tree.exploration)});
  if (is_textbook() && place.source.is_uniform() && Forest::has_room(budget, plain.most_bytes)) {
    const Root root = {decision.position, rng};
    if (tree.batch == 1) return search_alone(decision.game, root, plain.selection, budget);
    if (const auto result = search_in_batches(decision.game, root, plain.selection, tree.batch, budget))
      return *result;
  }
  const auto run = [&](const auto& game, auto world_of, auto& rollouts, const auto& options) {
    return ismcts(
        game, [&](Rng& luck) { return world_of(place.source(luck)); }, rollouts, budget, rng, options);
  };
  if (!settings.prior) return with_parts(decision, place, budget.poll, run);
  PriorCache cache(*place.evaluator, decision.game.rules());
  return traced(decision, place, budget.poll, PolicyPrior(cache, static_cast<float>(tree.exploration)), run);
}

}  // namespace pinochle
