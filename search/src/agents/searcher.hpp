// A player that samples worlds and rolls them out, within a budget.
#pragma once

#include <span>
#include <vector>

#include "agents/built_in.hpp"
#include "agents/parts/thread_parts.hpp"

namespace pinochle {

// Every world if there are few and the options enumerate, the true one for a player who cheats, or else none.
std::vector<WeightedWorld> listed_worlds(const Decision& decision, const SearchOptions& options,
                                         const Evidence& evidence);
// For options with a root rule. With `solves`, trick 12 is played exactly where the playoffs are estimated.
SearchResult compare_actions(const Decision& decision, const SearchOptions& options, bool solves);

class Searcher : public BuiltInPlayer {
 public:
  Options options() final;
  void check_options() const final { settings.check(); }
  bool uses_networks() const final { return settings.uses_networks(); }
  bool searches_many_roots() const final;

  // For a search that someone else drives.
  const SearchOptions& search_options() const { return settings; }
  Objective aim() const { return objective; }

 protected:
  SearchResult search(const Decision& decision) const final;
  std::vector<SearchResult> search_all(std::span<const Decision> decisions) const final;
  // One thread's share under `root=select`. Unless overridden, single-observer ISMCTS.
  virtual SearchResult grow(const Decision& decision, const SearchOptions& options, ThreadParts& parts,
                            const Budget& budget, Rng& rng) const;
  virtual bool is_single_observer() const { return true; }

  // For the agents that are the textbook's without options.
  int textbook_behaviour() const;

  // Between the options that all have.
  virtual void add_own(Options& /*options*/) {}
  void add_selection(Options& options);
  void add_batch(Options& options);
  void add_root(Options& options);
  void add_depth(Options& options);
  void add_networks(Options& options);

  // Calls `run(game, world_of, rollout, tree_options)`, where `world_of` turns a State into one of that game.
  // Plain options get the plain game, which is the quickest.
  template <class Run>
  static SearchResult with_parts(const Decision& decision, const SearchOptions& options, ThreadParts& parts,
                                 Run run) {
    if (options.is_plain()) {
      return run(
          decision.game, [](const State& world) { return world; }, parts.rollout.plain(),
          options.tree(Ucb1{static_cast<float>(options.exploration)}, options.threads));
    }
    return run(
        parts.game, [&](const State& world) { return decision.traced(world); }, parts.rollout, parts.tree);
  }

  SearchOptions settings;
  double deal_ms = 0;

 private:
  SearchResult search(const Decision& decision, const SearchOptions& given) const;
  // Whether the code in fast/ can do the search, in uniform worlds.
  bool is_textbook(const SearchOptions& options) const;
};

}  // namespace pinochle
