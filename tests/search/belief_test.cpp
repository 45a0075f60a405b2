#include "belief/belief.hpp"

#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "belief/inference.hpp"
#include "networks/choice.hpp"
#include "networks/small_evaluator.hpp"
#include "support/checks.hpp"
#include "support/deals.hpp"
#include "support/networks.hpp"

namespace pinochle::testing {
namespace {

// The share of either that would have to move to give the other.
double distance_between(Frequencies some, const Frequencies& all) {
  const double some_total = total_of(some);
  const double all_total = total_of(all);
  double sum = 0;
  for (const auto& [key, frequency] : all) sum += std::abs(some[key] / some_total - frequency / all_total);
  return sum / 2;
}

// Close worlds of a chain are not independent, so chi-square does not apply.
TEST_CASE("The Metropolis chains visit each hand as often as its chance") {
  Rng rng(1);
  for (const int trick : {10, 11}) {
    const Deal deal = deal_at(trick, 1, rng);
    const View view = deal.view(deal.player());
    const auto hand_in = [&](const State& world) { return world.hands[deal.player() ^ 1].held.bits(); };
    const std::vector<World> worlds = Sampler(view.position).enumerate(10'000);
    Frequencies uniform;
    for (const World& world : worlds) uniform[hand_in(world.state)] += world.weight;

    // Random weights hardly prefer any hand, until they are scaled up.
    Weights weights = random_weights(trick);
    SmallEvaluator evaluator(weights);
    const Trail trail(view.history);
    Frequencies believed = uniform;
    for (int round = 0; round < 40 && distance_between(believed, uniform) < 0.2; ++round) {
      for (float& parameter : weights.belief.parameters()) parameter *= 1.1F;
      const std::vector<double> chances = Belief(evaluator, view.position, trail).chances(worlds);
      believed.clear();
      for (std::size_t i = 0; i < worlds.size(); ++i) believed[hand_in(worlds[i].state)] += chances[i];
    }
    REQUIRE(distance_between(believed, uniform) >= 0.2);
    CHECK(std::abs(total_of(believed) - 1) < 1e-6);
    for (const auto& [hand, deals] : uniform)
      REQUIRE(believed[hand] >= 0.999 * Belief::kFloor * deals / total_of(uniform));

    Belief belief(evaluator, view.position, trail);
    Frequencies visits;
    for (int i = 0; i < 40'000; ++i) {
      const State world = belief(rng);
      REQUIRE(world.position(deal.player()) == view.position);
      ++visits[hand_in(world)];
    }
    CHECK(distance_between(visits, believed) < (trick == 11 ? 0.02 : 0.05));
  }
}

const Weights& trained_weights() {
  static const Weights weights = Weights::load(PINOCHLE_WEIGHTS);
  return weights;
}

// The deal at each moment up to the lead of trick 12. Player 0 is the policy, and player 1 is too unless
// `noisy`.
std::vector<Deal> moments_to_trick_12(std::uint64_t seed, bool noisy) {
  Rng rng(seed);
  SmallEvaluator evaluator(trained_weights());
  std::vector<Deal> moments = {Deal(shuffled_deck(seed))};
  while (moments.back().state().table.trick < kStockTricks - 1) {
    Deal deal = moments.back();
    const bool guesses = noisy && deal.player() == 1;
    deal.apply(guesses ? action_with_id(rng.pick(deal.legal())) : favourite(evaluator, deal));
    moments.push_back(deal);
  }
  return moments;
}

TEST_CASE("With one trick of recall, the chains agree with a sum over the opponent's draws") {
  SmallEvaluator evaluator(trained_weights());
  int checked = 0;
  for (std::uint64_t seed = 0; checked < 3; ++seed) {
    // Player 0 led trick 11, won it and declared.
    const std::vector<Deal> moments = moments_to_trick_12(seed, false);
    const View lead = moments[moments.size() - 4].view(0);
    const View now = moments.back().view(0);
    if (!now.position.is_my_turn() || !lead.position.is_my_turn() ||
        lead.position.table.phase != Phase::kLead)
      continue;
    ++checked;
    const Event reply = now.history[now.history.size() - 2];
    Rng rng(seed);
    Inference inference(evaluator, now, 1, rng);

    const Cards pool = now.position.unseen() + reply.revealed;
    Frequencies exact;
    for (const int drawn : BitsOf(pool.bits())) {
      for (const int last : BitsOf(pool.bits() & ~(std::uint64_t{1} << drawn))) {
        const Cards draw(Card(drawn % 32).bit(), 0);
        const Cards concealed = pool - draw - Cards(Card(last % 32).bit(), 0);
        if (!reply.revealed.without(concealed).empty()) continue;
        const Trail trail(lead.history);
        float log_odds = 0;
        evaluator.belief({lead.position, &trail}, {&concealed, 1}, {&log_odds, 1});
        Position theirs = moments[moments.size() - 3].view(1).position;
        theirs.own.held = theirs.own.face_up + concealed;
        const float chance =
            softmax(logits_at(evaluator, {theirs, &trail}), theirs.legal(now.rules))[id_of(reply.action)];
        const float even = 1 / static_cast<float>(count_bits(theirs.legal(now.rules)));
        exact[(concealed - reply.revealed + draw).bits()] +=
            std::exp(inference.trust() * log_odds) * std::lerp(chance, even, inference.noise_rate());
      }
    }
    const double total = total_of(exact);
    for (auto& [hand, weight] : exact) weight *= (1 - Belief::kFloor) / total;
    const std::vector<World> worlds = Sampler(now.position).enumerate(100);
    for (const World& world : worlds) {
      exact[world.state.hands[1].concealed().bits()] += Belief::kFloor * static_cast<float>(world.weight) /
                                                        static_cast<float>(now.position.unseen().size());
    }

    Frequencies visits;
    for (int i = 0; i < 8000; ++i) ++visits[inference(rng).hands[1].concealed().bits()];
    CHECK(distance_between(visits, exact) < 0.04);
    Frequencies listed;
    const std::vector<double> chances = inference.chances(worlds, rng);
    for (std::size_t i = 0; i < worlds.size(); ++i)
      listed[worlds[i].state.hands[1].concealed().bits()] = chances[i];
    CHECK(std::abs(total_of(listed) - 1) < 1e-6);
    CHECK(distance_between(listed, exact) < 0.2);
  }
}

TEST_CASE("Inferred worlds fit the view, and a random opponent is put down to noise") {
  SmallEvaluator evaluator(trained_weights());
  std::array<float, 2> noise_rates{};
  for (int seed = 0; seed < 12; ++seed) {
    const std::vector<Deal> moments = moments_to_trick_12(seed, seed % 2 == 1);
    Rng rng(seed);
    for (std::size_t moment = seed % 5; moment < moments.size(); moment += 5) {
      const View view = moments[moment].view(moments[moment].player());
      const State world = Inference(evaluator, view, 1 + seed, rng)(rng);
      REQUIRE(world.position(view.position.seat) == view.position);
      REQUIRE(world.broken_invariant(view.rules).empty());
    }
    const Deal& late =
        *std::find_if(moments.rbegin(), moments.rend(), [](const Deal& deal) { return deal.player() == 0; });
    noise_rates[seed % 2] += Inference(evaluator, late.view(0), 1, rng).noise_rate() / 6;
  }
  CHECK(noise_rates[0] < 0.2);
  CHECK(noise_rates[1] > 0.6);
}

}  // namespace
}  // namespace pinochle::testing
