#include "networks/weights.hpp"

#include <catch2/catch_test_macros.hpp>
#include <limits>

#include "support/checks.hpp"
#include "support/networks.hpp"
#include "support/sealed.hpp"

namespace pinochle::testing {
namespace {

std::string weights_refusal(const std::string& bytes) {
  return refusal([&] { Weights::from_bytes(bytes); });
}

TEST_CASE("Weights come back from their bytes with their rules, and a checksum that tells them apart") {
  Weights weights = random_weights(1, Rules::parse("classic:target=500"));
  weights.deals = 12'345'678'901;
  const Weights read = Weights::from_bytes(weights.to_bytes());
  CHECK(read.rules == weights.rules);
  CHECK(read.deals == weights.deals);
  for (int i = 0; i < Weights::kNetworks; ++i)
    CHECK(std::ranges::equal(read.networks()[i]->parameters(), weights.networks()[i]->parameters()));
  CHECK(read.checksum.size() == 16);
  weights.belief.parameters().back() += 1;
  CHECK(Weights::from_bytes(weights.to_bytes()).checksum != read.checksum);
}

TEST_CASE("Weights with a bit flipped, or cut short anywhere, are refused") {
  const std::string bytes = random_weights(2).to_bytes();
  Rng rng(2);
  for (int i = 0; i < 60; ++i) {
    const int place = i < 50 ? i : rng.below(static_cast<int>(bytes.size()));
    std::string flipped = bytes;
    flipped[place] = static_cast<char>(flipped[place] ^ 1 << rng.below(8));
    REQUIRE_THROWS_AS(Weights::from_bytes(flipped), std::invalid_argument);
    REQUIRE_THROWS_AS(Weights::from_bytes(bytes.substr(0, place)), std::invalid_argument);
    REQUIRE_THROWS_AS(Weights::from_bytes(resealed(bytes.substr(0, place))), std::invalid_argument);
  }
}

TEST_CASE("A refusal says what is wrong with the weights") {
  Weights weights = random_weights(3);
  const std::string bytes = weights.to_bytes();
  const auto with = [&](std::size_t place, char byte) {
    return std::string(bytes).replace(place, 1, 1, byte);
  };
  const std::size_t first_shape = bytes.find("standard") + 8 + 8;
  CHECK(weights_refusal("PK") == "it is not a weights file of pinochle-ai");
  CHECK(weights_refusal(with(16, 99)).starts_with("it has format version 99"));
  CHECK(weights_refusal(with(first_shape + 3, 1)) ==
        "it is damaged or cut short: its checksum does not match");
  CHECK(weights_refusal(resealed(with(first_shape + 3, 1))).starts_with("its networks have another shape"));
  CHECK(weights_refusal(resealed(bytes + "more")) == "it is longer than its header says");
  for (const float number :
       {std::numeric_limits<float>::quiet_NaN(), std::numeric_limits<float>::infinity(), -1e30F}) {
    weights.value.parameters()[5] = number;
    CHECK(weights_refusal(weights.to_bytes()) == "it holds a number that no network can use");
  }
  CHECK(refusal([] {
          Weights::load(PINOCHLE_TEST_DATA "/perft.jsonl");
        }).ends_with("perft.jsonl: it is not a weights file of pinochle-ai"));
}

}  // namespace
}  // namespace pinochle::testing
