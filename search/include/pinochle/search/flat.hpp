// Rounds of rollouts in which every root action meets the same worlds and the same luck.
#pragma once

#include <span>
#include <vector>

#include "pinochle/search/root.hpp"
#include "pinochle/search/stepwise.hpp"

namespace pinochle {

// A round is played in a set of worlds that has:
//   int deal(int wanted, Rng&)    replaces the worlds by up to `wanted` new ones, and says how many
//   double weight(int world)
//   void play(int action, std::span<Outcome>, Rng&)   takes the action in each world, and rolls it out
// or, to play several actions at once, with the outcomes of one after those of another and the root action
// among their moves:
//   void play_all(std::uint64_t actions, std::span<Outcome>, std::uint64_t luck)
// This one works for any game, and grows a tree below the root unless its depth is 1. `source(rng)` gives the
// next world, as a State, or as a pointer to something with a `state` and a `weight` that is null when there
// are no more.
template <Game G, class Source, class Rollout, class Rule = Ucb1>
class SharedWorlds {
 public:
  SharedWorlds(const G& game, Source source, Rollout rollout, const TreeOptions<Rule>& options = {.depth = 1})
      : source_(std::forward<Source>(source)),
        rollout_(std::forward<Rollout>(rollout)),
        search_(game, options) {}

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
    // Apart from the descents' luck, as they use more or less of it after each action.
    Rng luck(rng.next());
    const std::span<typename G::State> leaves = search_.select(action, worlds_, rng);
    if constexpr (BatchRolloutFor<Rollout, G>) {
      rollout_(leaves, outcomes, luck);
    } else {
      roll_out_apart<G>(rollout_, leaves, outcomes, luck);
    }
    search_.back_up(outcomes);
    for (int leaf = 0; leaf < std::ssize(leaves); ++leaf)
      outcomes[leaf].moves += search_.descent(leaf).moves - 1;
  }

  const Stepwise<G, Rule>& search() const { return search_; }

 private:
  Source source_;
  Rollout rollout_;
  Stepwise<G, Rule> search_;
  std::vector<typename G::State> worlds_;
  std::vector<double> weights_;
};

inline constexpr int kWorldsAtATime = 16;

// One iteration is one rollout. The last world is always finished, so the count is rounded up to a
// multiple of the number of actions. At most `batch` worlds are dealt at a time.
template <class Worlds>
void play_round(Worlds& worlds, int searcher, std::uint64_t actions, const Budget& budget, Rng& rng,
                Comparison& found, int batch = kWorldsAtATime) {
  const int width = count_bits(actions);
  std::vector<Outcome> outcomes;
  std::vector<float> rewards;
  std::vector<double> weights;
  Timer timer(budget);
  for (std::int64_t done = 0; const int rollouts = timer.allows(done, timer.affords(done, batch * width));) {
    const int count = worlds.deal((rollouts + width - 1) / width, rng);
    if (count == 0) break;
    weights.clear();
    for (int world = 0; world < count; ++world) weights.push_back(worlds.weight(world));
    const std::uint64_t luck = rng.next();
    outcomes.resize(static_cast<std::size_t>(count) * width);
    if constexpr (requires { worlds.play_all(actions, outcomes, luck); }) {
      worlds.play_all(actions, outcomes, luck);
    } else {
      for (std::size_t row = 0; const int action : BitsOf(actions)) {
        Rng shared(luck);
        worlds.play(action, std::span(outcomes).subspan(count * row++, count), shared);
      }
      found.totals.moves += std::ssize(outcomes);
    }
    rewards.resize(outcomes.size());
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      rewards[i] = reward_for(searcher, outcomes[i].reward);
      found.totals.moves += outcomes[i].moves;
    }
    found.add(actions, rewards, weights);
    done += std::ssize(rewards);
  }
  found.totals.depth = 1;
  if constexpr (requires { worlds.search(); }) {
    found.totals.nodes = worlds.search().result().nodes;
    found.totals.depth = worlds.search().result().depth;
  }
}

// Flat Monte Carlo: a single round of all the legal actions.
template <class Worlds>
SearchResult flat(Worlds& worlds, int searcher, std::uint64_t legal, const Budget& budget, Rng& rng,
                  int batch = kWorldsAtATime) {
  Comparison found(legal);
  play_round(worlds, searcher, legal, budget, rng, found, batch);
  return found.totals;
}

}  // namespace pinochle
