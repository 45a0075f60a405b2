#include "analysis/open_position.hpp"

#include <cmath>
#include <stdexcept>
#include <string>

namespace pinochle {
namespace {

std::shared_ptr<const Origin> origin_of(const View& view, const GivenWorlds& given, Objective objective) {
  check_turn(view);
  auto origin = std::make_shared<Origin>(Origin{view, {}, {}});
  if (objective == Objective::kPoints) origin->uncounted = view.start_scores;
  for (const Deal& deal : given.deals) origin->decks.push_back(deal.deck());
  return origin;
}

std::vector<WeightedWorld> checked_worlds(const GivenWorlds& given, const Decision& decision) {
  const auto& [deals, weights] = given;
  if (!weights.empty() && weights.size() != deals.size()) {
    throw std::invalid_argument("got " + std::to_string(weights.size()) + " weights for " +
                                std::to_string(deals.size()) + " worlds");
  }
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (!std::isfinite(weights[i]) || weights[i] < 0)
      throw std::invalid_argument("weight " + std::to_string(i) + " is negative or not a number");
  }
  const double largest = weights.empty() ? 1 : std::ranges::max(weights);
  if (largest == 0) throw std::invalid_argument("all the weights are zero");
  check_fit(deals, decision.view);
  std::vector<WeightedWorld> list;
  list.reserve(deals.size());
  for (std::size_t i = 0; i < deals.size(); ++i) {
    list.push_back({deals[i].state(), weights.empty() ? 1 : weights[i] / largest});
    list.back().state.table = decision.position.table;
  }
  return list;
}

}  // namespace

OpenPosition::OpenPosition(const View& view, const GivenWorlds& given, const OpenPlan& plan,
                           Evaluator* networks, const Poll& poll)
    : origin_(origin_of(view, given, plan.objective)),
      turn_{origin_->view, nullptr, plan.model, plan.seed, never_stop_, memory_},
      decision_(turn_, plan.objective, view.legal(), true),
      rng_(decision_.seed),
      evaluator_(networks),
      is_given_(!given.deals.empty()),
      some_are_ruled_out_(!is_given_ && std::ranges::any_of(view.history,
                                                            [&](const Event& event) {
                                                              return event.player != view.position.seat &&
                                                                     event.denied != 0;
                                                            })),
      list_(is_given_ ? checked_worlds(given, decision_)
                      : list_worlds({origin_->view, decision_.position, networks, poll}, plan.options.worlds,
                                    decision_.seed)),
      source_({origin_->view, decision_.position, networks, never_stop_}, plan.options.worlds, list_, rng_) {}

void OpenPosition::sample(TracedState& world, Leaves::Source& source) {
  world = decision_.traced(source_(rng_));
  // Under `fresh_card` a meld can rule a world out, and no whole deal would stand behind its leaf.
  while (some_are_ruled_out_ && !origin_->view.deck_behind(world.state, rng_)) world.state = source_(rng_);
  source.world = is_given_ ? static_cast<std::int32_t>(source_.latest_place()) : Leaves::kNone;
  source.luck = rng_.next32();
}

void OpenPosition::take_given(TracedState& world, Leaves::Source& source) {
  world = decision_.traced(list_[source.world].state);
  if (source.action == Leaves::kNone) {
    source.luck = rng_.next32();
    return;
  }
  const std::size_t width = count_bits(decision_.allowed);
  const int rank = count_bits(decision_.allowed & ((Actions{1} << source.action) - 1));
  visits_.resize(list_.size() * width);
  const std::uint32_t visit = visits_[source.world * width + rank]++;
  source.luck = static_cast<std::uint32_t>(derive_seed(derive_seed(decision_.seed, source.world), visit));
}

}  // namespace pinochle
