#include "pinochle/search/tree.hpp"

#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <map>

#include "pinochle/sampler.hpp"
#include "pinochle/search/mo_ismcts.hpp"
#include "pinochle/search/pinochle_game.hpp"

namespace pinochle::testing {
namespace {

// Adds nodes at random until `attempts` have been made. Each is marked, and listed by its way from the root.
std::map<std::vector<int>, int> grow(Tree& tree, int attempts, Rng& rng) {
  std::map<std::vector<int>, int> marks;
  for (int mark = 0; mark < attempts; ++mark) {
    std::uint32_t node = Tree::kRoot;
    std::vector<int> keys = {rng.below(kMostActions)};
    for (; tree[node].has(keys.back()); keys.push_back(rng.below(5))) node = tree[node].child(keys.back());
    if (tree.add_child(node, keys.back())) marks[keys] = tree[tree[node].child(keys.back())].visits = mark;
  }
  return marks;
}

TEST_CASE("A tree keeps every node while siblings move, and never passes its cap") {
  Rng rng(1);
  for (const std::size_t cap : {std::size_t{1000}, std::size_t{40'000}, Tree::kDefaultBytes}) {
    Tree tree(cap);
    const std::map<std::vector<int>, int> marks = grow(tree, 5000, rng);
    CHECK(tree.bytes() <= cap);
    CHECK(tree.size() == std::ssize(marks) + 1);
    CHECK((marks.size() == 5000) == (cap == Tree::kDefaultBytes));
    for (const auto& [keys, mark] : marks) {
      std::uint32_t node = Tree::kRoot;
      for (const int key : keys) node = tree[node].child(key);
      REQUIRE(tree[node].visits == mark);
    }
  }
}

TEST_CASE("A search whose tree is full goes on to the end of its budget") {
  const PinochleGame game({});
  const Sampler sampler(State::dealt(shuffled_deck(1), game.rules()).position(0));
  Rng rng(1);
  CHECK(ismcts(game, sampler, random_rollout(game), {3000}, rng).nodes == 3001);
  for (const std::size_t cap : {0, 16'000}) {
    const TreeOptions<> options = {.most_bytes = cap};
    for (const SearchResult& result :
         {ismcts(game, sampler, random_rollout(game), {3000}, rng, options),
          mo_ismcts(game, sampler, random_rollout(game), {3000}, rng, options)}) {
      CHECK(result.iterations == 3000);
      CHECK(static_cast<std::size_t>(result.nodes) <= std::max<std::size_t>(cap / sizeof(Node), 2));
      CHECK((sampler.known().legal({}) >> result.best() & 1) != 0);
    }
  }
}

TEST_CASE("Ucb1 scores by its formula, up to the largest counts") {
  for (int count = 1; count < Budget::kMostIterations / 2; count += 1 + count / 3) {
    Node node;
    node.availability = count;
    for (const float reward : {0.5F, -1.0F, 2.0F, -0.5F}) {
      node.visit();
      node.record(reward);
    }
    REQUIRE(std::abs(Ucb1{0.7F}.score(0, node) - (0.25 + 0.7 * std::sqrt(std::log(count) / 4))) < 1e-3);
  }
}

TEST_CASE("A tally gives the mean and its standard error") {
  Tally tally;
  CHECK(std::isnan(tally.mean()));
  tally.add(1, 3);
  CHECK(std::isinf(tally.error()));
  for (const double reward : {3, 5, 7}) tally.add(reward, 3);
  CHECK(tally.mean() == 4);
  CHECK(std::abs(tally.error() - std::sqrt(20.0 / 3 / 4)) < 1e-12);
}

}  // namespace
}  // namespace pinochle::testing
