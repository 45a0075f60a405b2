#include "training/trainer.hpp"

#include <catch2/catch_test_macros.hpp>

#include "support/checks.hpp"
#include "support/sealed.hpp"

namespace pinochle::testing {
namespace {

constexpr std::uint64_t kStepDeals = Trainer::kShards * Trainer::kDealsPerShard;

TrainingPlan short_plan(std::uint64_t seed) {
  TrainingPlan plan;
  plan.seed = seed;
  plan.deals = 10 * kStepDeals;
  return plan;
}

TEST_CASE("Training gives the same weights on one thread or two, resumed or not", "[threads]") {
  for (const bool against_greedy : {false, true}) {
    TrainingPlan plan = short_plan(1);
    plan.frozen_greedy = against_greedy;
    Trainer alone(plan);
    alone.train_until(3 * kStepDeals, 1);
    Trainer first(plan);
    first.train_until(2 * kStepDeals, 2);
    Trainer resumed(plan);
    resumed.resume(first.checkpoint());
    resumed.train_until(3 * kStepDeals, 2);
    // In brackets, so that a failure does not print megabytes.
    CHECK((resumed.checkpoint() == alone.checkpoint()));
    for (int i = 0; i < Weights::kNetworks; ++i)
      CHECK_FALSE(std::ranges::equal(first.weights().networks()[i]->parameters(),
                                     alone.weights().networks()[i]->parameters()));
  }
}

TEST_CASE("A checkpoint that is damaged or of another run is refused, and changes nothing") {
  Trainer trainer(short_plan(1));
  trainer.train_until(kStepDeals);
  const std::string checkpoint = trainer.checkpoint();
  const auto refused = [&](const std::string& bytes) { return refusal([&] { trainer.resume(bytes); }); };
  CHECK(refused(Trainer(short_plan(2)).checkpoint())
            .starts_with("it belongs to another run ('rules standard, seed 2"));
  CHECK(refused(trainer.weights().to_bytes()) == "it is not a training checkpoint of pinochle-ai");
  CHECK(refused(checkpoint.substr(0, checkpoint.size() - 1)).starts_with("it is damaged or cut short"));
  CHECK(refused(resealed(checkpoint.substr(0, checkpoint.size() - 1))) == "it is cut short");
  CHECK((trainer.checkpoint() == checkpoint));
}

TEST_CASE("A checkpoint is refused if it holds what training could not have written") {
  Trainer trainer(short_plan(1));
  const std::string untrained = trainer.checkpoint();
  trainer.train_until(kStepDeals);
  const auto refused = [&](std::string bytes, std::size_t from_end, std::string_view patch) {
    return refusal(
        [&] { trainer.resume(resealed(bytes.replace(bytes.size() - from_end, patch.size(), patch))); });
  };
  // The file ends with Adam's mean squares, a count, playoffs of 15 bytes each and the checksum.
  for (const std::size_t hand : {0, 6})
    CHECK(refused(trainer.checkpoint(), 8 + 15 - hand, std::string(6, '\xFF')) ==
          "it holds a playoff that cannot occur");
  CHECK(refused(untrained, 8 + 8 + 1, "\xBF") == "it holds a number that no network can use");
}

}  // namespace
}  // namespace pinochle::testing
