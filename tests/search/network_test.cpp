#include "networks/network.hpp"

#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <numeric>

#include "networks/large_evaluator.hpp"
#include "networks/small_evaluator.hpp"
#include "networks/sparse_product.hpp"
#include "rollouts/policy_play.hpp"
#include "support/deals.hpp"
#include "support/networks.hpp"

namespace pinochle::testing {
namespace {

void add_random_sample(Minibatch& batch, int inputs, Rng& rng) {
  Features& features = batch.add();
  features = {};
  for (Features::List& list : features.suits) {
    for (int i = 0; i < 3; ++i) list.add(rng.below(inputs));
  }
  features.shared.add(rng.below(inputs));
}

std::vector<float> all_outputs(const Network& network, Minibatch& batch) {
  network.forward(batch);
  return {batch.outputs(0).data(), batch.outputs(batch.size() - 1).data() + batch.outputs(0).size()};
}

TEST_CASE("Every parameter's gradient is the slope that a small step shows") {
  constexpr float kStep = 1.0F / 512;
  Rng rng(1);
  for (const int heads : {1, kSuits}) {
    Network network({.inputs = 6, .deal_units = 7, .head_units = 5, .outputs = 3, .heads = heads});
    for (float& parameter : network.parameters()) parameter = 0.4F * (rng.fraction() - 0.5F);
    Minibatch batch;
    for (int sample = 0; sample < 6; ++sample) add_random_sample(batch, 6, rng);
    // The loss is the outputs' sum, each times a random factor.
    std::vector<float> factors = all_outputs(network, batch);
    for (float& factor : factors) factor = 2 * rng.fraction() - 1;
    std::ranges::copy(factors, batch.outputs(0).data());
    Network gradient(network.shape());
    network.backward(batch, gradient);
    const auto loss = [&] {
      return std::inner_product(factors.begin(), factors.end(), all_outputs(network, batch).begin(), 0.0);
    };
    const double base = loss();
    std::size_t steep = 0;
    for (std::size_t i = 0; i < network.parameters().size(); ++i) {
      float& parameter = network.parameters()[i];
      const float kept = parameter;
      const auto slope = [&](float step) {
        parameter = kept + step;
        return (loss() - base) / step;
      };
      // A step may cross a corner of a relu, and then the slopes on its two sides differ.
      const auto [low, high] =
          std::minmax({slope(-kStep), slope(-kStep / 8), slope(kStep / 8), slope(kStep)});
      parameter = kept;
      const float found = gradient.parameters()[i];
      CAPTURE(heads, i, low, high, found);
      REQUIRE((found > low - 3e-4 && found < high + 3e-4));
      steep += std::abs(found) > 3e-3 ? 1 : 0;
    }
    CHECK(steep > network.parameters().size() / 4);
  }
}

TEST_CASE("The product that skips zeros equals the plain one, to the bit") {
  Rng rng(2);
  // Every width of strip, and blocks of inputs that are whole, short and both.
  for (const int height : {1, 7, 16, 24, 41, 48, 96, 130, 217}) {
    for (const int width : {1, 5, 64, 77, 192}) {
      const int samples = 1 + rng.below(6);
      Eigen::MatrixXf weights(height, width);
      Eigen::MatrixXf inputs(width, samples);
      for (float& weight : weights.reshaped()) weight = rng.fraction() - 0.5F;
      for (float& input : inputs.reshaped()) input = std::max(0.0F, rng.fraction() - 0.6F);
      Eigen::MatrixXf plain = Eigen::MatrixXf::Zero(height, samples);
      for (int sample = 0; sample < samples; ++sample) {
        for (int i = 0; i < width; ++i) plain.col(sample) += inputs(i, sample) * weights.col(i);
      }
      Eigen::MatrixXf found = Eigen::MatrixXf::Ones(height, samples);
      sparse::Columns result(found.data(), height, samples);
      sparse::multiply(result, {weights.data(), height, width}, {inputs.data(), width, samples});
      CAPTURE(height, width, samples);
      REQUIRE(found == plain);
    }
  }
}

TEST_CASE("A sample's outputs are the same alone and in a batch") {
  const Weights weights = random_weights(2);
  for (const Network* network : weights.networks()) {
    Rng rng(3);
    Rng again = rng;
    Minibatch batch;
    for (int sample = 0; sample < 21; ++sample) add_random_sample(batch, network->shape().inputs, rng);
    network->forward(batch);
    for (int sample = 0; sample < batch.size(); ++sample) {
      Minibatch alone;
      add_random_sample(alone, network->shape().inputs, again);
      REQUIRE(std::ranges::equal(all_outputs(*network, alone), batch.outputs(sample)));
    }
  }
}

TEST_CASE("The policy's chances are on the legal actions, and it acts by the largest") {
  const Weights weights = random_weights(4);
  Rng rng(5);
  for (int i = 0; i < 40; ++i) {
    Deal deal = random_deal(rng);
    SmallEvaluator evaluator(weights);
    for (; !deal.is_over() && !deal.state().table.in_playoff(); step(deal, rng)) {
      const Chances chances = softmax(logits_in(evaluator, deal), deal.legal());
      Actions possible = 0;
      for (int id = 0; id < kActions; ++id) possible |= chances[id] > 0 ? Actions{1} << id : 0;
      REQUIRE(possible == deal.legal());
      REQUIRE(std::abs(std::accumulate(chances.begin(), chances.end(), 0.0) - 1) < 1e-5);
      REQUIRE(chances[id_of(favourite(evaluator, deal))] == std::ranges::max(chances));
    }
  }
}

TEST_CASE("In a batch of policy rollouts each player acts on their own view alone") {
  const Weights weights = Weights::load(PINOCHLE_WEIGHTS);
  const Rules rules;
  for (const auto& evaluator : {weights.evaluator(rules), weights.large->evaluator(rules)}) {
    Rng rng(7);
    std::vector<Deal> deals;
    std::vector<TracedState> worlds;
    for (int i = 0; i < 12; ++i) {
      const Deal& deal = deals.emplace_back(deal_at(i, i % 3, rng));
      worlds.push_back({deal.state(), deal.state().gone(), Trail(deal.history())});
    }
    PolicyPlay(*evaluator, rules)(worlds, kStockTricks);
    for (std::size_t i = 0; i < deals.size(); ++i) {
      Deal& deal = deals[i];
      while (!deal.state().table.in_playoff()) deal.apply(favourite(*evaluator, deal));
      CHECK(worlds[i].state == deal.state());
      CHECK(worlds[i].trail == Trail(deal.history()));
    }
  }
}

}  // namespace
}  // namespace pinochle::testing
