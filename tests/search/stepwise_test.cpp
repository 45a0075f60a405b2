#include "pinochle/search/stepwise.hpp"

#include <catch2/catch_test_macros.hpp>

#include "common/bandit.hpp"
#include "pinochle/search/ismcts.hpp"
#include "pinochle/search/mo_ismcts.hpp"
#include "tiny_games.hpp"

namespace pinochle::testing {
namespace {

constexpr std::array kSelections = {Selection::kUcb1, Selection::kUcb1Tuned, Selection::kPuct,
                                    Selection::kExp3, Selection::kRegretMatching};

TEST_CASE("Every selection rule turns down a blind guess, and fears a reply as often as it is available") {
  for (const Selection kind : kSelections) {
    CAPTURE(kind);
    const TreeOptions<Bandit> options{{kind, 1}};
    Rng rng(1);
    const BlindGuess guess;
    CHECK(ismcts(guess, toss, random_rollout(guess), {10'000}, rng, options).best() == BlindGuess::kSure);
    const RareReply reply{{}, -1};
    for (const int percent : {5, 60}) {
      const auto sampler = [&](Rng& luck) { return TinyState{luck.below(100) < percent ? 1 : 0}; };
      const SearchResult result = ismcts(reply, sampler, random_rollout(reply), {20'000}, rng, options);
      CHECK(result.best() == (percent == 5 ? 1 : RareReply::kSure));
    }
  }
}

TEST_CASE("The rules that sample find the mixed strategy of matching pennies") {
  const HiddenPenny game;
  for (const Selection kind : {Selection::kExp3, Selection::kRegretMatching}) {
    CAPTURE(kind);
    Rng rng(2);
    const SearchResult result =
        mo_ismcts(game, toss, random_rollout(game), {200'000}, rng, TreeOptions<Bandit>{{kind, 1}});
    const auto hidden = static_cast<double>(result.visits[1] + result.visits[2]);
    CHECK(hidden > 150'000);
    CHECK(std::abs(static_cast<double>(result.visits[1]) / hidden - 0.5) < 0.1);
  }
}

TEST_CASE("Following a move keeps what lies below it, and following an unknown one starts afresh") {
  const BlindGuess game;
  Stepwise search(game);
  Rng rng(3);
  for (int round = 0; round < 50; ++round) {
    std::vector<Outcome> outcomes;
    for (TinyState& leaf : search.select(4, toss, rng)) outcomes.push_back(random_rollout(game)(leaf, rng));
    search.back_up(outcomes);
  }
  REQUIRE(search.result().iterations == 200);
  const Tree& tree = search.tree();
  const Node called = tree[tree[tree[Tree::kRoot].child(BlindGuess::kGuess)].child(1)];
  search.follow(std::array{BlindGuess::kGuess});
  const Node& kept = tree[tree[Tree::kRoot].child(1)];
  CHECK((called.visits > 0 && kept.visits == called.visits && kept.mean == called.mean));
  CHECK(search.result().iterations == 0);
  search.follow(std::array{5});
  CHECK(tree[Tree::kRoot].keys == 0);
}

}  // namespace
}  // namespace pinochle::testing
