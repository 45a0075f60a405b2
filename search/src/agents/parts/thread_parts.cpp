#include "agents/parts/thread_parts.hpp"

#include "pinochle/search/learning_rollout.hpp"
#include "pinochle/search/rave.hpp"

namespace pinochle {
namespace {

template <class Context>
struct Learning {
  Learning(const EpisodicGame& game, double epsilon, Rng& rng)
      : rollout(game, static_cast<float>(epsilon), rng) {}

  [[gnu::flatten]] Outcome operator()(State& state, Rng& luck) { return rollout(state, luck); }

  LearningRollout<EpisodicGame, Context> rollout;
};

}  // namespace

// The true stock of a player who cheats has one order only.
bool pairs_draws(const Decision& decision, const SearchOptions& options) {
  return options.root != RootChoice::kSelect && decision.turn.truth == nullptr;
}

ChosenRollout::ChosenRollout(const Decision& decision, const SearchOptions& options, Evaluator* evaluator,
                             Rng& rng, const Poll& poll)
    : plain_(decision.game, decision.position.table.trump, options.rollouts, poll),
      episodic_{plain_, pairs_draws(decision, options)} {
  const RolloutPolicy policy = options.rollouts.policy;
  if (policy == RolloutPolicy::kPolicy || options.guidance.value) {
    guided_.emplace(plain_, options.guidance, *evaluator);
  } else if (policy == RolloutPolicy::kMast) {
    generic_ = Learning<Mast>(episodic_, options.rollouts.epsilon, rng);
  } else if (policy == RolloutPolicy::kNast) {
    generic_ = Learning<Nast>(episodic_, options.rollouts.epsilon, rng);
  } else if (policy == RolloutPolicy::kEpic) {
    generic_ = Learning<Epic>(episodic_, options.rollouts.epsilon, rng);
  } else if (options.rave > 0) {
    generic_ = rollout_by(episodic_, [this, policy](const State& state, Actions legal, Rng& luck) {
      return policy == RolloutPolicy::kRandom ? luck.pick(legal)
                                              : id_of(plain_.greedy().act(state.position(state.player())));
    });
  }
}

Outcome ChosenRollout::operator()(TracedState& world, Rng& rng) {
  if (guided_) return (*guided_)(world, rng);
  return generic_ ? generic_(world.state, rng) : plain_(world.state, rng);
}

void ChosenRollout::operator()(std::span<TracedState> worlds, std::span<Outcome> outcomes, Rng& rng) {
  if (guided_) return (*guided_)(worlds, outcomes, rng);
  if (generic_) return roll_out_apart<TracedGame>(*this, worlds, outcomes, rng);
  states_.clear();
  for (const TracedState& world : worlds) states_.push_back(world.state);
  plain_(states_, outcomes, rng);
}

Pick ChosenSelection::choose(Tree& tree, std::uint32_t parent, std::uint64_t legal, Rng& rng) const {
  return rave > 0 ? Rave{bandit.exploration, rave}.choose(tree, parent, legal, rng)
                  : bandit.choose(tree, parent, legal, rng);
}

Pick ChosenSelection::choose(Tree& tree, std::uint32_t parent, const TracedState& world, std::uint64_t legal,
                             Rng& rng) const {
  if (policy != nullptr && !world.state.table.in_playoff() && count_bits(legal) > 1) {
    if (world.state.player() != searcher)
      return {id_of(likeliest(logits_at(*policy, world.moment()), legal))};
    if (priors->of(tree, parent) == nullptr)
      priors->keep(tree, parent, softmax(logits_at(*policy, world.moment()), legal), legal);
  }
  return choose(tree, parent, legal, rng);
}

void ChosenSelection::learn(Tree& tree, std::uint32_t parent, const Pick& pick, float reward) const {
  rave > 0 ? Rave::learn(tree, parent, pick, reward) : bandit.learn(tree, parent, pick, reward);
}

ChosenSelection chosen_selection(const Decision& decision, const SearchOptions& options, Evaluator* evaluator,
                                 PriorStore& priors) {
  return {{options.prior ? Selection::kPuct : options.selection, static_cast<float>(options.exploration),
           nullptr, &priors},
          static_cast<float>(options.rave),
          options.prior ? evaluator : nullptr,
          &priors,
          decision.position.seat};
}

ThreadParts::ThreadParts(const Decision& decision, const SearchOptions& options,
                         std::span<const WeightedWorld> list, Rng& rng, const Poll& poll)
    : evaluator(decision.evaluator()),
      source(decision.evidence(evaluator.get(), poll), options.worlds, list, rng),
      game{decision.game},
      rollout(decision, options, evaluator.get(), rng, poll),
      priors(options.bytes_for_each(options.threads)),
      tree(options.tree(chosen_selection(decision, options, evaluator.get(), priors), options.threads)) {}

}  // namespace pinochle
