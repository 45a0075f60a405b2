#include "agents/parts/scalar_worlds.hpp"

namespace pinochle {

ScalarWorlds::Branch::Branch(const Decision& decision, const SearchOptions& options, const TracedGame& game)
    : evaluator(options.prior ? decision.turn.model->evaluator(decision.game.rules()) : nullptr),
      priors(options.bytes_for_each(count_bits(decision.allowed))),
      search(game, options.tree(chosen_selection(decision, options, evaluator.get(), priors),
                                count_bits(decision.allowed))) {}

ScalarWorlds::ScalarWorlds(const Decision& decision, const SearchOptions& options, SearchTeam& team, Rng& rng)
    : decision_(decision), options_(options), game_{decision.game, pairs_draws(decision, options)} {
  Rng own(rng.next());
  for (int thread = 0; thread < team.size(); ++thread)
    rollouts_.push_back(
        std::make_unique<ChosenRollout>(decision, options, team.evaluator(thread), own, team.poll(thread)));
}

void ScalarWorlds::play(int action, int first, std::span<Outcome> outcomes, std::uint64_t luck, int thread) {
  std::vector<TracedState> worlds;
  worlds.reserve(outcomes.size());
  for (const State& world : worlds_.subspan(first, outcomes.size()))
    worlds.push_back(decision_.traced(world));
  // Apart from the descents' luck, as they use more or less of it after each action.
  Rng rollouts_luck(derive_seed(luck, first));
  if (options_.depth == 1) {
    for (TracedState& world : worlds) game_.apply(world, action);
    (*rollouts_[thread])(worlds, outcomes, rollouts_luck);
    for (Outcome& outcome : outcomes) ++outcome.moves;
    return;
  }
  if (!branches_[action]) branches_[action] = std::make_unique<Branch>(decision_, options_, game_);
  auto& search = branches_[action]->search;
  Rng descents_luck(derive_seed(~luck, first));
  (*rollouts_[thread])(search.select(action, worlds, descents_luck), outcomes, rollouts_luck);
  search.back_up(outcomes);
  for (int leaf = 0; leaf < std::ssize(outcomes); ++leaf) outcomes[leaf].moves += search.descent(leaf).moves;
}

std::pair<std::int64_t, int> ScalarWorlds::size_below(int action) const {
  if (!branches_[action]) return {};
  const SearchResult& result = branches_[action]->search.result();
  return {result.nodes - 2, result.depth - 1};
}

}  // namespace pinochle
