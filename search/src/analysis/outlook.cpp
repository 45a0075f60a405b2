#include "analysis/outlook.hpp"

#include <optional>
#include <stdexcept>

#include "belief/particle_source.hpp"
#include "networks/choice.hpp"
#include "pinochle/search/objective.hpp"

namespace pinochle {
namespace {

struct Future {
  Cards gained;
  Actions declared = 0;
};

Future future_of(TracedState world, int seat, Evaluator& evaluator, const Rules& rules) {
  Future future;
  for (const State& state = world.state; !state.table.in_playoff();) {
    const Actions legal = state.legal(rules);
    const Action action = count_bits(legal) == 1 ? action_with_id(std::countr_zero(legal))
                                                 : likeliest(logits_at(evaluator, world.moment()), legal);
    const Cards before = state.hands[seat].held;
    if (state.player() == seat) future.declared |= bit_of(action);
    world.apply(action, rules);
    // The last draw comes too late for a meld.
    if (!state.table.in_playoff()) future.gained = future.gained + (state.hands[seat].held - before);
  }
  return future;
}

}  // namespace

Outlook outlook(const View& view, const Model& model, bool infer, int worlds, std::uint64_t seed,
                const Poll& poll) {
  const Position& position = view.position;
  if (!position.is_my_turn() || position.table.in_playoff())
    throw std::invalid_argument("an outlook is for the player to act, before the playoff");
  Outlook found;
  for (int id = id_of(Action::kDix); id < kActions; ++id)
    found.melds.push_back(
        {action_with_id(id), lacking_for(shape_of(action_with_id(id), position.table.trump), position.own)});
  const Rules rules = without_target(view.rules);
  const std::unique_ptr<Evaluator> evaluator = model.evaluator(rules);
  const Trail trail(view.history);
  const Sampler sampler(position);
  Rng rng(seed);
  std::optional<ParticleSource> particles;
  std::optional<Belief> belief;
  if (infer && !view.is_typed()) {
    particles.emplace(Evidence{view, position, evaluator.get(), poll}, ParticleSource::kThoroughCount,
                      ParticleSource::kThoroughEffort, rng);
  } else if (infer && position.other.concealed().empty()) {
    // The belief network deals all of the opponent's concealed cards, so it cannot keep known ones.
    belief.emplace(*evaluator, position, trail);
  }
  const auto next_world = [&] {
    if (particles) return (*particles)(rng);
    return belief ? (*belief)(rng) : sampler(rng);
  };
  for (int world = 0; world < worlds; ++world) {
    if (poll) poll();
    const State state = next_world();
    for (const int id : BitsOf(state.hands[position.seat ^ 1].concealed().any())) ++found.concealed[id];
    const Future future = future_of({state, position.gone, trail}, position.seat, *evaluator, rules);
    for (MeldOutlook& meld : found.melds) {
      meld.drawn += (meld.lacking - future.gained).empty() ? 1 : 0;
      meld.declared += (future.declared & bit_of(meld.meld)) != 0 ? 1 : 0;
    }
  }
  for (double& count : found.concealed) count /= worlds;
  for (MeldOutlook& meld : found.melds) {
    meld.drawn /= worlds;
    meld.declared /= worlds;
  }
  return found;
}

}  // namespace pinochle
