#include "agents/parts/rounds.hpp"

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "agents/parts/thread_parts.hpp"
#include "pinochle/search/flat.hpp"
#include "pinochle/search/parallel.hpp"

namespace pinochle {
namespace {

// One thread's worlds and tree, which last from round to round.
class Worker {
 public:
  Worker(const Decision& decision, const SearchOptions& options, std::span<const WeightedWorld> list,
         int thread, const Poll& poll)
      : decision_(decision),
        batch_(std::max(options.batch, kWorldsAtATime)),
        poll_(&poll),
        rng_(derive_seed(decision.seed, thread)),
        parts_(decision, options, list, rng_,
               [this] {
                 if (*poll_) (*poll_)();
               }),
        worlds_(parts_.game, Source{*this, plays_each_world_once(options)}, parts_.rollout, parts_.tree) {
    const LaneRollouts& plain = parts_.rollout.plain();
    if (options.depth == 1 && parts_.source.is_uniform() && parts_.rollout.is_plain() &&
        plain.runs_in_lanes() && !(options.rollouts.solve && decision.position.table.in_playoff()))
      lanes_.emplace(decision.position, plain);
  }

  void play(Actions actions, const Budget& budget, Comparison& found) {
    poll_ = &budget.poll;
    const int seat = decision_.position.seat;
    lanes_ ? play_round(*lanes_, seat, actions, budget, rng_, found, batch_)
           : play_round(worlds_, seat, actions, budget, rng_, found, batch_);
  }

 private:
  struct Source {
    Worker& worker;
    bool once;
    TracedState state = {};
    double weight = 1;

    const Source* operator()(Rng& rng) {
      const WeightedWorld* world = worker.parts_.source.next(once, rng);
      if (world == nullptr) return nullptr;
      state = worker.decision_.traced(world->state);
      weight = world->weight;
      return this;
    }
  };

  const Decision& decision_;
  int batch_;
  const Poll* poll_;  // each round has its own
  Rng rng_;
  ThreadParts parts_;
  SharedWorlds<TracedGame, Source, ChosenRollout&, ChosenSelection> worlds_;
  std::optional<LaneWorlds> lanes_;
};

}  // namespace

SearchResult search_in_rounds(const Decision& decision, const SearchOptions& options,
                              std::span<const WeightedWorld> list, RootRule& rule, const Timer& timer) {
  const std::size_t all_worlds = plays_each_world_once(options) ? list.size() : 0;
  // A list that is played once is shared out.
  const int threads =
      all_worlds > 0 ? std::min(options.threads, static_cast<int>(all_worlds)) : options.threads;
  std::vector<std::unique_ptr<Worker>> workers(threads);
  run_on_threads(threads, decision.turn.poll, [&](int thread, const Poll& poll) {
    const std::size_t first = all_worlds * thread / threads;
    const auto share =
        all_worlds > 0 ? list.subspan(first, all_worlds * (thread + 1) / threads - first) : list;
    workers[thread] = std::make_unique<Worker>(decision, options, share, thread, poll);
  });

  Comparison found(decision.allowed, static_cast<std::int64_t>(all_worlds));
  const auto play = [&](Actions actions, const Budget& round) {
    const int width = count_bits(actions);
    const Budget worlds = {(round.iterations + width - 1) / width, round.ms};
    const int busy = worlds.iterations > 0 ? std::min(threads, worlds.iterations) : threads;
    std::vector<Comparison> parts(busy, Comparison(decision.allowed));
    run_on_threads(busy, round.poll, [&](int thread, const Poll& poll) {
      workers[thread]->play(actions, {worlds.part(thread, busy).iterations * width, round.ms, poll},
                            parts[thread]);
    });
    found.totals.nodes = 0;  // each worker counts all of its tree again
    for (const Comparison& part : parts) found.add(part);
  };
  SearchResult result = run_rounds(rule, found, timer.rest(), play);

  bool all_tried = true;
  for (const int action : BitsOf(decision.allowed)) all_tried = all_tried && found.visits(action) > 0;
  if (!decision.wants_values || all_tried) return result;
  // As much as a round of halving usually has.
  constexpr int kRounds = 3;
  Budget more = Budget{options.iterations, options.ms / kRounds, decision.turn.poll}.part(0, kRounds);
  play(decision.allowed, more);
  SearchResult all = found.result(result.best());
  all.policy = result.policy;
  return all;
}

}  // namespace pinochle
