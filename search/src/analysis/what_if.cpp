#include "analysis/what_if.hpp"

#include <algorithm>
#include <stdexcept>

#include "agents/deal_memory.hpp"
#include "agents/searcher.hpp"
#include "analysis/luck.hpp"
#include "pinochle/notation.hpp"
#include "pinochle/sampler.hpp"
#include "pinochle/search/pinochle_game.hpp"
#include "solver/endgame.hpp"

namespace pinochle {
namespace {

// Stands in for a Deal behind a typed position, which has no deck.
struct TypedWorld {
  View start;
  State now;

  const Rules& rules() const { return start.rules; }
  const State& state() const { return now; }
  Scores start_scores() const { return start.start_scores; }
  void apply(Action action) { now.apply(action, start.rules); }
};

// The same deal, from a deck that differs in the face-down stock alone.
Deal with_deck(const Deal& deal, const Deck& deck) {
  Deal other(deck, deal.rules(), deal.state().table.dealer, deal.start_scores());
  for (const Event& event : deal.history()) other.apply(event.action);
  return other;
}

std::span<Card> face_down_stock(Deck& deck, const Table& table) {
  return std::span(deck).subspan(std::min(kUpcardPlace + 1 + 2 * table.trick, kDeckSize));
}

void swap_next_draws(Deal& deal) {
  Deck deck = deal.deck();
  const std::span<Card> stock = face_down_stock(deck, deal.state().table);
  std::swap(stock[0], stock[1]);
  deal = with_deck(deal, deck);
}

void swap_next_draws(TypedWorld& world) {
  Stock& stock = world.now.stock;
  const int slot = 2 * world.now.table.trick;
  const Card top = stock.at(slot);
  stock.set(slot, stock.at(slot + 1));
  stock.set(slot + 1, top);
}

Action choice_of(const Agent& agent, const Deal& deal, const Poll& poll) {
  return agent.cheats() ? agent.cheat(deal, poll) : agent.act(deal.view(deal.player()), poll);
}

Action choice_of(const Agent& agent, const TypedWorld& world, const Poll& poll) {
  return agent.act(View::typed(world.now.position(world.now.player()), world.rules()), poll);
}

double luck_since(int trick, const Deal& deal, const Model& model) { return luck(deal, model, trick); }

double luck_since(int /*trick*/, const TypedWorld& /*world*/, const Model& /*judge*/) {
  throw std::invalid_argument("taking out the luck needs a history, and a typed position has none");
}

using Agents = std::array<Agent, 2>;

Agents agents_for(const Sides& sides, std::uint64_t seed) {
  return {sides.agents[0](derive_seed(seed, 1)), sides.agents[1](derive_seed(seed, 2))};
}

bool plays_playoff_exactly(const Agent& agent) {
  return std::ranges::any_of(agent.options(), [](const Agent::OptionInfo& option) {
    return option.name == "solver" && option.value == Options::Value(true);
  });
}

// Near the target, the order in which points come can decide the match.
bool is_out_of_reach(const State& state, const Rules& rules) {
  const int most = std::max(points_so_far(state.table, 0, rules), points_so_far(state.table, 1, rules));
  return most + points_left(playoff_of(state), rules) < rules.target;
}

// What a playout's stock phase brings each seat.
struct Tally {
  Table last;  // of the stock phase
  Scores melds{};
  std::array<Actions, 2> declared{};

  void add(Action action, const Table& after, const Rules& rules) {
    if (last.in_playoff()) return;
    if (!is_play(action)) declared[last.player] |= bit_of(action);
    for (const int seat : {0, 1}) {
      const int cards =
          rules.counting == Counting::kRunning ? after.card_points[seat] - last.card_points[seat] : 0;
      melds[seat] += after.scores[seat] - last.scores[seat] - cards;
    }
    last = after;
  }

  std::array<int, 4> parts(int seat, int margin, const Table& end, const Rules& rules) const {
    // A deal that the target cuts short never counts its cards.
    const bool counted = rules.counting == Counting::kRunning || end.trick == kTricks;
    const int cards = counted ? last.card_points[seat] - last.card_points[seat ^ 1] : 0;
    return {melds[seat], -melds[seat ^ 1], cards, margin - melds[seat] + melds[seat ^ 1] - cards};
  }
};

class Branches {
 public:
  Branches(const View& view, std::span<const Action> actions, const Sides& sides, const Poll& poll)
      : actions_(actions), sides_(sides), poll_(poll), seat_(view.position.seat), endings_(actions.size()) {
    const Agents agents = agents_for(sides, 0);
    exact_ = std::ranges::all_of(agents, plays_playoff_exactly);
    stock_is_seen_ = std::ranges::any_of(agents, &Agent::cheats);
    if (stock_is_seen_ && view.is_typed())
      throw std::invalid_argument("oracle needs a whole deal, and a typed position has none");
    if (stock_is_seen_ && sides.model != nullptr)
      throw std::invalid_argument("oracle sees the stock, so its luck cannot be taken out");
    if (view.legal() == 0) throw std::invalid_argument("it is not this player's turn");
    for (const Action action : actions) {
      if ((view.legal() & bit_of(action)) == 0)
        throw std::invalid_argument(to_text(action) + " is not legal: choose from " +
                                    actions_to_text(view.legal()));
    }
  }

  template <class AnyWorld>
  void play(const AnyWorld& world, std::uint64_t seed) {
    const PinochleGame match(world.rules(), Objective::kMatch);
    for (std::size_t i = 0; i < actions_.size(); ++i) {
      if (poll_) poll_();
      AnyWorld played = world;
      Tally tally = {world.state().table};
      const Table end = played_out(played, actions_[i], agents_for(sides_, seed), tally);
      const double chance =
          sides_.model != nullptr ? luck_since(world.state().table.trick, played, *sides_.model) : 0;
      const auto tallied = [&](int seat) { return end.scores[seat] - world.start_scores()[seat]; };
      const int margin = tallied(seat_) - tallied(seat_ ^ 1);
      endings_[i].push_back({margin - (seat_ == 0 ? chance : -chance),
                             match.shown(reward_for(seat_, match.reward(end))),
                             tally.parts(seat_, margin, end, world.rules()),
                             {tally.declared[seat_], tally.declared[seat_ ^ 1]}});
    }
  }

  const std::vector<std::vector<Ending>>& endings() const { return endings_; }

 private:
  template <class AnyWorld>
  Table played_out(AnyWorld& world, Action forced, const Agents& agents, Tally& tally) const {
    apply(world, forced, tally);
    const State& state = world.state();
    while (!state.is_over()) {
      // One solution gives what both agents would reach card by card.
      if (exact_ && state.table.in_playoff() && is_out_of_reach(state, world.rules()))
        return solved_table(thread_solver(world.rules()), state, world.rules());
      apply(world, choice_of(agents[state.player() ^ seat_], world, poll_), tally);
    }
    return state.table;
  }

  // Nobody has seen the top two cards, so they may as well be swapped. Doing that whenever the opponent wins
  // gives each player the same draws in every branch, which cancels most of the luck.
  template <class AnyWorld>
  void apply(AnyWorld& world, Action action, Tally& tally) const {
    world.apply(action);
    const Table& table = world.state().table;
    tally.add(action, table, world.rules());
    const bool just_won = is_play(action) && table.phase == Phase::kMeld;
    if (just_won && table.player != seat_ && table.trick < kStockTricks - 1 && !stock_is_seen_)
      swap_next_draws(world);
  }

  std::span<const Action> actions_;
  const Sides& sides_;
  const Poll& poll_;
  int seat_;
  bool exact_;
  bool stock_is_seen_;
  std::vector<std::vector<Ending>> endings_;
};

}  // namespace

std::vector<std::vector<Ending>> what_if(const View& view, std::span<const Action> actions,
                                         const Sides& sides, int worlds, std::uint64_t seed,
                                         const Poll& poll) {
  Branches branches(view, actions, sides, poll);
  for (int world = 0; world < worlds; ++world) {
    const std::uint64_t luck = derive_seed(seed, world);
    if (Rng rng(luck); view.is_typed()) {
      const View start = view.guessed(derive_seed(luck, 0));
      branches.play(TypedWorld{start, Sampler(start.position)(rng)}, luck);
    } else {
      branches.play(view.sample(luck), luck);
    }
  }
  return branches.endings();
}

std::vector<std::vector<Ending>> what_if(const View& view, std::span<const Action> actions,
                                         const Sides& sides, std::span<const Deal> worlds, std::uint64_t seed,
                                         const Poll& poll) {
  Branches branches(view, actions, sides, poll);
  check_fit(worlds, view);
  for (std::size_t world = 0; world < worlds.size(); ++world)
    branches.play(worlds[world], derive_seed(seed, world));
  return branches.endings();
}

std::vector<std::vector<Ending>> what_if(const Deal& deal, std::span<const Action> actions,
                                         const Sides& sides, int worlds, std::uint64_t seed,
                                         const Poll& poll) {
  if (deal.is_over()) throw std::invalid_argument("the deal is over");
  Branches branches(deal.view(deal.player()), actions, sides, poll);
  for (int world = 0; world < worlds; ++world) {
    const std::uint64_t luck = derive_seed(seed, world);
    Deck deck = deal.deck();
    Rng(luck).shuffle(face_down_stock(deck, deal.state().table));
    branches.play(with_deck(deal, deck), luck);
  }
  return branches.endings();
}

Action best_other(const View& view, Action barred, const std::shared_ptr<const Model>& model,
                  std::uint64_t seed, const Poll& poll) {
  constexpr int kIterations = 1000;
  check_turn(view);
  const Actions others = view.legal() & ~bit_of(barred);
  if (others == 0) throw std::invalid_argument("there is no other legal action");
  int best = std::countr_zero(others);
  if (count_bits(others) == 1) return action_with_id(best);
  const View whole = view.guessed(seed);
  DealMemory memory;
  const Turn turn = {whole, nullptr, model, seed, poll, memory};
  const Decision decision(turn, Objective::kPoints, others, false);
  if (view.position.table.in_playoff()) {
    const SearchResult solved = solve_playoff(decision);
    for (const int id : BitsOf(others))
      best = solved.rewards[id].mean() > solved.rewards[best].mean() ? id : best;
    return action_with_id(best);
  }
  SearchOptions options = SearchOptions::strongest();
  options.iterations = kIterations;
  return best_of(compare_actions(decision, options, true));
}

}  // namespace pinochle
