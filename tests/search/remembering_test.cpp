#include "networks/remembering.hpp"

#include <catch2/catch_test_macros.hpp>

#include "networks/weights.hpp"
#include "pinochle/sampler.hpp"
#include "support/deals.hpp"

namespace pinochle::testing {
namespace {

// Counts the questions that reach an evaluator.
struct Counted final : Evaluator {
  std::unique_ptr<Evaluator> inner;
  std::size_t questions = 0;

  void policy(std::span<const Moment> moments, std::span<Logits> logits) override {
    questions += moments.size();
    inner->policy(moments, logits);
  }
  void value(std::span<const TracedState> worlds, std::span<float> margins) override {
    questions += worlds.size();
    inner->value(worlds, margins);
  }
  void belief(const Moment& /*moment*/, std::span<const Cards> /*guesses*/,
              std::span<float> /*odds*/) override {}
};

TEST_CASE("Remembered answers are the networks' own, and late in the stock phase spare most questions") {
  const Weights weights = Weights::load(PINOCHLE_WEIGHTS);
  Rng rng(1);
  for (const char* spec : {"standard", "american:jacks=500"}) {
    const Rules rules = without_target(Rules::parse(spec));
    const auto counted = std::make_shared<Counted>();
    counted->inner = weights.evaluator(rules);
    const std::shared_ptr<Evaluator> quick = remembering(counted);
    const std::unique_ptr<Evaluator> plain = weights.evaluator(rules);
    std::size_t asked = 0;
    for (int round = 0; round < 40; ++round) {
      const Position position =
          deal_at(10 + round % 2, round % 3, rng, Rules::parse(spec)).state().position(0);
      std::vector<TracedState> worlds(100);
      for (TracedState& world : worlds) world = {Sampler(position)(rng), position.gone, {}};
      while (!worlds.empty()) {
        std::vector<Moment> moments;
        moments.reserve(worlds.size());
        for (const TracedState& world : worlds) moments.push_back(world.moment());
        std::array logits = {std::vector<Logits>(worlds.size()), std::vector<Logits>(worlds.size())};
        quick->policy(moments, logits[0]);
        plain->policy(moments, logits[1]);
        for (TracedState& world : worlds)
          world.apply(
              action_with_id(nth_bit(world.state.legal(rules), count_bits(world.state.legal(rules)) / 2)),
              rules);
        std::array margins = {std::vector<float>(worlds.size()), std::vector<float>(worlds.size())};
        quick->value(worlds, margins[0]);
        plain->value(worlds, margins[1]);
        REQUIRE((logits[0] == logits[1] && margins[0] == margins[1]));
        asked += 2 * worlds.size();
        std::erase_if(worlds, [](const TracedState& world) { return world.state.table.in_playoff(); });
      }
    }
    CHECK(counted->questions < asked * 2 / 3);
  }
}

}  // namespace
}  // namespace pinochle::testing
