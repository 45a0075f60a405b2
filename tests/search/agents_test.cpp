#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>

#include "pinochle/search/agent.hpp"
#include "pinochle/search/objective.hpp"
#include "pinochle/search/referee.hpp"
#include "rollouts/playout.hpp"
#include "rollouts/traced_game.hpp"
#include "solver/endgame.hpp"
#include "support/checks.hpp"
#include "support/deals.hpp"

namespace pinochle::testing {
namespace {

using Catch::Matchers::StartsWith;

Agent agent_of(const std::string& spec, std::uint64_t seed = 1) {
  return Agent(spec, seed, PINOCHLE_WEIGHTS);
}

// Every agent, and the options that take another way through the code, on small budgets.
std::vector<std::string> searching_specs() {
  return {"ismcts:iterations=40",
          "ismcts:iterations=40,batch=8,rollout=greedy,solver=on,enumerate=on",
          "ismcts:iterations=20,prior=on,value=on,inference=on",
          "ismcts:iterations=40,selection=puct,prior=on",
          "ismcts:iterations=40,selection=exp3,batch=4",
          "mo-ismcts:iterations=40",
          "mo-ismcts:iterations=40,selection=regret_matching",
          "det-uct:iterations=40,worlds=4",
          "flat:iterations=40",
          "flat:iterations=40,rollout=random,solver=off,threads=2",
          "flat:iterations=12,rollout=policy",
          "pimc:iterations=2",
          "oracle:iterations=40",
          "ismcts:iterations=20,inference=on,particles=3",
          "ismcts:iterations=60,rave=50,rollout=greedy,depth=3",
          "ismcts:iterations=60,rollout=mast,expand=2,batch=4",
          "ismcts:iterations=60,root=halving,expand=3,threads=2",
          "ismcts:iterations=20,root=gumbel,rollout=nast,rave=10,enumerate=on",
          "ismcts:iterations=40,root=halving,prior=on,value=on,horizon=2,rollout=policy,enumerate=on",
          "adaptive:iterations=60",
          "champion:iterations=24,root=gumbel,considered=4",
          "champion:iterations=24,particles=0",
          "champion:iterations=24"};
}

Action move_of(const Agent& agent, const Deal& deal) {
  return agent.cheats() ? agent.cheat(deal) : agent.act(deal.view(deal.player()));
}

TEST_CASE("Changing hidden cards changes no seeded move but the oracle's") {
  std::vector<std::string> specs = searching_specs();
  specs.insert(specs.end(), {"random", "greedy", "policy", "network"});
  for (const std::string& name : Agent::names())
    REQUIRE(std::ranges::any_of(specs, [&](const std::string& spec) { return spec.starts_with(name); }));
  for (const std::string& spec : specs) {
    INFO(spec);
    const Agent agent = agent_of(spec);
    Rng rng(1);
    int changed = 0;
    for (int i = 0; i < 12; ++i) {
      const Deal deal = deal_at(i, i % 3, rng);
      changed +=
          move_of(agent, deal) != move_of(agent, with_other_hidden_cards(deal, deal.player(), rng)) ? 1 : 0;
    }
    CHECK((changed > 0) == agent.cheats());
  }
}

TEST_CASE(
    "Every search plays its analysis's legal best under any rules and scores, for points and for the match") {
  Rng rng(2);
  for (const std::string& spec : searching_specs()) {
    for (const std::string objective : {",objective=points", ",objective=match", ",objective=match"}) {
      const Agent agent = agent_of(spec + objective);
      for (Deal deal = random_deal(rng); !deal.is_over(); step(deal, rng)) {
        if (rng.below(6) > 0) continue;
        INFO(spec << objective << " under " << deal.rules().spec());
        const Analysis analysis =
            agent.cheats() ? agent.analyse_cheating(deal) : agent.analyse(deal.view(deal.player()));
        REQUIRE((deal.legal() & bit_of(analysis.best)) != 0);
        REQUIRE(move_of(agent, deal) == analysis.best);
        REQUIRE(analysis.actions.front().action == analysis.best);
        REQUIRE(std::ssize(analysis.actions) == count_bits(deal.legal()));
        for (const ActionValue& one : analysis.actions) REQUIRE(std::isfinite(one.value) == (one.visits > 0));
      }
    }
  }
}

TEST_CASE("Playing for points, the scores before the deal change no value, however worlds are inferred") {
  for (const std::string inference : {"particles=0", "particles=3"}) {
    const Agent agent = agent_of("flat:iterations=300,value=on,inference=on," + inference);
    std::vector<double> values;
    for (const Scores scores : {Scores{0, 0}, Scores{500, 100}}) {
      Deal deal(shuffled_deck(8), {}, 1, scores);
      for (Rng rng(1); deal.history().size() < 9;) step(deal, rng);
      values.push_back(agent.analyse(deal.view(deal.player())).actions.front().value);
    }
    CHECK(std::abs(values[0] - values[1]) < 80);  // the seeds differ
  }
}

// The mover's mean margin after the action, over each physical card that could be the last of the stock.
double margin_at_trick_12(const Deal& deal, Action action, bool solve) {
  const int seat = deal.player();
  const Rules rules = without_target(deal.rules());
  const Greedy greedy(rules, deal.state().table.trump);
  const Position position = deal.view(seat).position;
  const Cards unseen = position.unseen();
  double sum = 0;
  unseen.for_each([&](Card last) {
    State world = deal.state();
    world.stock.set(22, last);
    world.hands[seat ^ 1].held = position.other.held + (unseen - Cards(last.bit(), 0));
    world.apply(action, rules);
    play_out_greedily(world, rules, greedy, solve ? kStockTricks : kTricks);
    const Table end = solved_table(thread_solver(rules), world, rules);
    sum += end.scores[seat] - end.scores[seat ^ 1];
  });
  return sum / unseen.size();
}

TEST_CASE("At trick 12 flat and pimc go through all worlds with their true weights") {
  Rng rng(3);
  int with_two_copies = 0;
  for (int i = 0; i < 9; ++i) {
    const Deal deal = deal_at(11, i % 3, rng, i < 6 ? Rules() : Rules::classic());
    const View view = deal.view(deal.player());
    with_two_copies += view.position.unseen().both() != 0 ? 1 : 0;
    for (const std::string spec :
         {"flat:iterations=1000", "flat:iterations=1000,threads=3", "pimc:iterations=1000"}) {
      const Analysis analysis = agent_of(spec).analyse(view);
      CHECK(analysis.iterations == count_bits(view.position.unseen().any()) * count_bits(deal.legal()));
      for (const ActionValue& one : analysis.actions) {
        REQUIRE(std::abs(one.value - margin_at_trick_12(deal, one.action, spec.starts_with("pimc"))) < 1e-3);
        REQUIRE(one.error == 0);
        REQUIRE(one.value <= analysis.actions.front().value);
      }
    }
  }
  CHECK(with_two_copies > 4);
}

TEST_CASE("An analysis values every action, also those that the prior left out") {
  Rng rng(6);
  for (const std::string spec : {"champion:iterations=60", "champion:iterations=2,root=gumbel,threads=2"}) {
    for (int trick = 0; trick < kStockTricks; ++trick) {
      const Deal deal = deal_at(trick, trick % 2, rng);
      for (const ActionValue& one : agent_of(spec).analyse(deal.view(deal.player())).actions)
        REQUIRE((one.value >= 0 && one.value <= 1));
    }
  }
}

TEST_CASE("With paired draws each player gets the same cards, whoever wins the tricks") {
  const PinochleGame rules({});
  const TracedGame game{rules, true};
  Rng rng(7);
  const State dealt = State::dealt(shuffled_deck(1), rules.rules());
  for (int line = 0; line < 20; ++line) {
    for (TracedState world = {dealt, {}, {}}; world.state.table.trick < kStockTricks - 1;) {
      const int action = rng.pick(game.legal(world));
      for (const int seat : {0, 1}) {
        const int drawn = game.secret(world, action, seat);
        REQUIRE((drawn < 0 || drawn == dealt.stock.at(2 * world.state.table.trick + seat).id()));
      }
      game.apply(world, action);
    }
  }
}

TEST_CASE("In the playoff the solver's values are the margins that its own play reaches") {
  Rng rng(4);
  const Agent agent = agent_of("flat");
  for (int i = 0; i < 12; ++i) {
    Deal deal =
        deal_at(12 + i % 4, i % 2, rng, Rules::parse(i % 3 == 0 ? "classic:counting=running" : "standard"));
    const int seat = deal.player();
    const ActionValue chosen = agent.analyse(deal.view(seat)).actions[rng.below(count_bits(deal.legal()))];
    for (deal.apply(chosen.action); !deal.is_over();) deal.apply(move_of(agent, deal));
    CHECK(std::abs(deal.scores()[seat] - deal.scores()[seat ^ 1] - chosen.value) < 1e-3);
  }
}

TEST_CASE(
    "Playing for the match, every search and both policies take a meld or a dix that wins on the spot") {
  Rng rng(5);
  std::vector<Agent> agents;
  for (const std::string& spec : searching_specs()) agents.push_back(agent_of(spec + ",objective=match"));
  for (const std::string spec : {"policy", "network"}) agents.push_back(agent_of(spec));
  Actions taken = 0;
  for (int i = 0; i < 150; ++i) {
    const int score = 1000 - 10 * (1 + i % 5);
    for (Deal deal(shuffled_deck(i), {}, 1, {score, score});
         !deal.is_over() && !deal.state().table.in_playoff(); step(deal, rng)) {
      Actions wins = 0;
      for (const int id : BitsOf(deal.legal())) {
        Deal next = deal;
        next.apply(action_with_id(id));
        wins |= next.is_over() ? Actions{1} << id : 0;
      }
      if (wins == 0) continue;
      for (const Agent& agent : agents) REQUIRE((bit_of(move_of(agent, deal)) & wins) != 0);
      taken |= wins;
    }
  }
  CHECK((taken & kAllFaces) != 0);
  for (const Action action : {Action::kExchange, Action::kDix, Action::kMarriageClubs, Action::kPinochle})
    CHECK((taken & bit_of(action)) != 0);
}

TEST_CASE("The chance of a match rises with a lead, and stays a chance in any race") {
  for (const float needs : {10.0F, 200.0F, 1000.0F, 5000.0F, 30'000.0F}) {
    CHECK(match_chance(needs, needs + 300) > match_chance(needs, needs));
    CHECK(match_chance(needs + 300, needs) < match_chance(needs, needs));
    CHECK((match_chance(needs, 1) >= 0 && match_chance(1, needs) <= 1));
  }
}

TEST_CASE("The referee gives each agent its own seat, for one deal or a whole match") {
  const std::array agents = {agent_of("greedy"), agent_of("random")};
  Match match(5);
  while (!match.is_over()) match.apply(move_of(agents[match.deal().player()], match.deal()));
  CHECK(std::ranges::equal(play_game(Match(5), agents, true).deals, match.deals()));
  CHECK(play_game(Match(5), agents, false).deals.size() == 1);
}

TEST_CASE("An agent's spec, short or full, gives the same agent back") {
  std::vector<std::string> specs = Agent::names();
  specs.insert(specs.end(),
               {"ismcts:ms=5", "ismcts:ms=5,iterations=10000", "champion:iterations=7", "greedy:tempo=3"});
  for (const std::string& spec : specs) {
    const Agent agent = agent_of(spec);
    CHECK(agent_of(agent.spec()).spec() == agent.spec());
    CHECK(agent_of(agent.spec(false)).spec() == agent.spec());
  }
}

TEST_CASE("A wrong agent, option, budget or turn is named") {
  const auto refused = [](const char* spec) { return refusal([&] { return Agent(spec); }); };
  CHECK_THAT(refused("mcts"), StartsWith("unknown agent 'mcts'; the agents are random, greedy, ismcts"));
  CHECK(refused("random:ms=5") == "random has no option 'ms'; it takes none");
  CHECK(refused("ismcts:threads=0") == "threads must be a whole number from 1 to 256, not '0'");
  CHECK_THAT(refused("ismcts:rave=9,selection=exp3"), StartsWith("rave is a form of UCB1"));
  CHECK_THAT(refused("flat:rollout=epic,value=on"), StartsWith("a rollout that learns plays to the end"));
  CHECK(refused("ismcts:iterations=0") == "a search needs iterations or ms above 0, or a deal_ms");
  CHECK_THAT(refused("policy:weights=no-such.weights"),
             StartsWith("cannot use the weights in no-such.weights"));
  const Deal deal(shuffled_deck(1));
  CHECK(refusal([&] { Agent("greedy").act(deal.view(1)); }) ==
        "this is player 1's view, and it is not their turn");
  CHECK_THAT(refusal([&] { Agent("oracle").act(deal.view(0)); }), StartsWith("oracle cheats"));
  CHECK_THAT(refusal([&] { Agent("ismcts").cheat(deal); }), StartsWith("ismcts takes a player's view"));
}

}  // namespace
}  // namespace pinochle::testing
