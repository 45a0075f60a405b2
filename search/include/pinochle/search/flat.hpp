// Flat Monte Carlo: every action is rolled out in the same worlds, so that the luck of the deal cancels.
#pragma once

#include <span>
#include <vector>

#include "pinochle/search/budget.hpp"
#include "pinochle/search/result.hpp"

namespace pinochle {

// `flat` plays in a set of worlds that has:
//   int deal(int wanted, Rng&)    replaces the worlds by up to `wanted` new ones, and says how many
//   double weight(int world)
//   void play(int action, std::span<Outcome>, Rng&)   takes the action in each world, and rolls it out
// This one works for any game. `source(rng)` gives the next world, as a State, or as a pointer to
// something with a `state` and a `weight` that is null when there are no more.
template <Game G, class Source, class Rollout>
class SharedWorlds {
 public:
  SharedWorlds(const G& game, Source source, Rollout rollout)
      : game_(game), source_(std::move(source)), rollout_(std::move(rollout)) {}

  int deal(int wanted, Rng& rng) {
    worlds_.clear();
    weights_.clear();
    for (int i = 0; i < wanted; ++i) {
      if constexpr (SamplerFor<Source, G>) {
        worlds_.push_back(source_(rng));
        weights_.push_back(1);
      } else if (const auto* world = source_(rng)) {
        worlds_.push_back(world->state);
        weights_.push_back(world->weight);
      }
    }
    return static_cast<int>(worlds_.size());
  }

  double weight(int world) const { return weights_[world]; }

  void play(int action, std::span<Outcome> outcomes, Rng& rng) {
    played_ = worlds_;
    for (typename G::State& state : played_) game_.apply(state, action);
    roll_out<G>(rollout_, played_, outcomes, rng);
  }

 private:
  const G& game_;
  Source source_;
  Rollout rollout_;
  std::vector<typename G::State> worlds_;
  std::vector<typename G::State> played_;
  std::vector<double> weights_;
};

// One iteration is one rollout. The last world is always finished, so the count is rounded up to a
// multiple of the number of actions. `batch` worlds are dealt at a time.
template <class Worlds>
SearchResult flat(Worlds& worlds, int searcher, std::uint64_t legal, const Budget& budget, Rng& rng,
                  int batch = 16) {
  SearchResult result;
  result.depth = 1;
  const int actions = count_bits(legal);
  std::vector<Outcome> outcomes(batch);
  Timer timer(budget);
  while (const int rollouts = timer.allows(result.iterations, batch * actions)) {
    const int count = worlds.deal((rollouts + actions - 1) / actions, rng);
    if (count == 0) break;
    const std::uint64_t luck = rng.next();
    for (const int action : BitsOf(legal)) {
      Rng shared(luck);
      worlds.play(action, std::span(outcomes).first(count), shared);
      for (int world = 0; world < count; ++world) {
        result.count(action, reward_for(searcher, outcomes[world].reward), worlds.weight(world));
        result.moves += 1 + outcomes[world].moves;
      }
    }
  }
  return result;
}

}  // namespace pinochle
