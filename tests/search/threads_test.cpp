#include <catch2/catch_test_macros.hpp>
#include <future>
#include <stdexcept>
#include <thread>

#include "pinochle/search/agent.hpp"
#include "pinochle/search/parallel.hpp"
#include "support/deals.hpp"

namespace pinochle::testing {
namespace {

// All of an analysis but its time.
std::vector<double> findings(const Analysis& analysis) {
  std::vector<double> numbers = {static_cast<double>(analysis.iterations),
                                 static_cast<double>(analysis.moves)};
  for (const ActionValue& one : analysis.actions) {
    numbers.insert(numbers.end(), {static_cast<double>(one.action), static_cast<double>(one.visits),
                                   one.visits > 0 ? one.value : 0});
  }
  return numbers;
}

TEST_CASE("Root parallelism splits the iterations, and gives each thread a seed of its own", "[threads]") {
  const auto search = [](int thread, const Budget& budget, Rng& rng) {
    SearchResult result;
    for (int i = 0; i < budget.iterations; ++i) result.count(thread, static_cast<double>(rng.next32()));
    return result;
  };
  const SearchResult result = root_parallel(3, {11}, 7, search);
  CHECK(std::vector(result.visits.begin(), result.visits.begin() + 4) ==
        std::vector<std::int64_t>{4, 4, 3, 0});
  CHECK(result.rewards[0].sum != result.rewards[1].sum);
  CHECK(root_parallel(8, {2}, 7, search).iterations == 2);
}

TEST_CASE("A search on several threads gives the same result every time", "[threads]") {
  Rng rng(1);
  for (const int trick : {2, 11}) {
    const Deal deal = deal_at(trick, 1, rng);
    const View view = deal.view(deal.player());
    for (const std::string name : {"ismcts", "mo-ismcts", "det-uct", "flat", "pimc", "champion"}) {
      INFO(name << " at trick " << trick + 1);
      const Agent agent(name + ":threads=3,iterations=60", 1, PINOCHLE_WEIGHTS);
      const std::vector<double> first = findings(agent.analyse(view));
      for (int again = 0; again < 2; ++again) CHECK(findings(agent.analyse(view)) == first);
      if (trick == 2) CHECK(findings(agent.with_seed(2).analyse(view)) != first);
    }
  }
}

TEST_CASE("Under a root rule, any number of threads finds what one does", "[threads]") {
  Rng rng(2);
  for (const int trick : {2, 9, 11}) {
    const Deal deal = deal_at(trick, trick % 2, rng, trick == 9 ? Rules::american() : Rules());
    const View view = deal.view(deal.player());
    for (const std::string spec :
         {"champion:iterations=600", "champion:iterations=60", "champion:iterations=200,depth=0,expand=4",
          "flat:iterations=2000", "pimc:iterations=30", "adaptive:iterations=5000,expand=30",
          "adaptive:iterations=500,rave=50", "ismcts:iterations=3000,root=gumbel",
          "ismcts:iterations=600,root=halving,selection=exp3",
          "ismcts:iterations=600,root=halving,rollout=nast,inference=on,objective=match"}) {
      INFO(spec << " at trick " << trick + 1);
      const std::vector<double> alone = findings(Agent(spec, 1, PINOCHLE_WEIGHTS).analyse(view));
      for (const char* threads : {",threads=2", ",threads=5"})
        CHECK(findings(Agent(spec + threads, 1, PINOCHLE_WEIGHTS).analyse(view)) == alone);
    }
  }
}

TEST_CASE("Two threads can share one agent, and read one weights file", "[threads]") {
  for (const std::string spec :
       {"greedy:solver=on", "policy", "ismcts:iterations=50,threads=2", "champion:iterations=24"}) {
    const Agent agent(spec, 1, PINOCHLE_WEIGHTS);
    const auto play = [&](const Rules& rules) {
      Deal deal(shuffled_deck(Agent(spec, 4, PINOCHLE_WEIGHTS).seed()), rules);
      while (!deal.is_over()) deal.apply(agent.act(deal.view(deal.player())));
      return deal;
    };
    std::future<Deal> other = std::async(std::launch::async, play, Rules::classic());
    const Deal standard = play({});
    const Deal classic = other.get();
    CHECK(standard == play({}));
    CHECK(classic == play(Rules::classic()));
  }
}

TEST_CASE("A poll that throws stops a search on all its threads", "[threads]") {
  const View view = Deal(shuffled_deck(1)).view(0);
  for (const std::string name : {"ismcts", "mo-ismcts", "det-uct", "flat", "pimc", "champion"}) {
    int polls = 0;
    const auto poll = [&polls] {
      if (++polls > 5) throw std::runtime_error("stop");
    };
    const Agent agent(name + ":threads=3,iterations=2e9", 1, PINOCHLE_WEIGHTS);
    CHECK_THROWS_AS(agent.analyse(view, poll), std::runtime_error);
  }
}

TEST_CASE("An error on any thread stops the others, and reaches the caller", "[threads]") {
  for (int failing = 0; failing < 3; ++failing) {
    const auto work = [failing](int thread, const Poll& poll) {
      if (thread == failing) throw std::length_error("no room");
      for (;; std::this_thread::yield()) poll();
    };
    CHECK_THROWS_AS(run_on_threads(3, [] {}, work), std::length_error);
  }
}

}  // namespace
}  // namespace pinochle::testing
