#include "agents/built_in.hpp"

#include <chrono>
#include <ctime>

#include "agents/work.hpp"
#include "fast/lane_search.hpp"

namespace pinochle {
namespace {

// The searches know nothing of a restriction: a barred choice gives way to the best of the rest.
Action best_allowed(const SearchResult& result, Actions allowed) {
  if ((allowed & bit_of(best_of(result))) != 0) return best_of(result);
  const auto merit = [&result](int id) { return std::pair(result.visits[id], result.rewards[id].mean()); };
  int best = std::countr_zero(allowed);
  for (const int id : BitsOf(allowed)) best = merit(id) > merit(best) ? id : best;
  return action_with_id(best);
}

std::optional<Action> winning_action(const Decision& decision) {
  if (decision.game.objective() != Objective::kMatch) return {};
  return win_on_the_spot(decision.position, decision.game.rules(), decision.allowed);
}

double seconds_by(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

// `search()` gives some results.
template <class Search>
auto counted(Search search) {
  const double start = seconds_by(CLOCK_MONOTONIC);
  const double busy = seconds_by(CLOCK_THREAD_CPUTIME_ID);
  auto results = search();
  thread_work().add({0, 0, seconds_by(CLOCK_MONOTONIC) - start, seconds_by(CLOCK_THREAD_CPUTIME_ID) - busy});
  for (const SearchResult& result : results) thread_work().add({1, result.iterations});
  return results;
}

}  // namespace

Work& thread_work() {
  thread_local Work work;
  return work;
}

Action BuiltInPlayer::act(const Turn& turn) const {
  const Actions allowed = allowed_in(turn.view);
  if (count_bits(allowed) == 1) return action_with_id(std::countr_zero(allowed));
  return solves(turn.view) ? decide(turn, allowed) : choose(turn, allowed);
}

Action BuiltInPlayer::choose(const Turn& turn, Actions allowed) const { return decide(turn, allowed); }

Action BuiltInPlayer::decide(const Turn& turn, Actions allowed) const {
  const Decision decision(turn, objective_at(turn), allowed, false);
  if (const std::optional<Action> win = winning_action(decision)) return *win;
  const Action best = solves(turn.view) ? best_playoff_card(decision)
                                        : best_of(counted([&] { return std::array{search(decision)}; })[0]);
  // A search for the best action alone may have left the others unexplored.
  return (allowed & bit_of(best)) != 0 ? best : analyse(turn).best;
}

std::vector<Action> BuiltInPlayer::act_at_once(std::span<const Turn> turns) const {
  std::vector<Action> actions(turns.size());
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < turns.size(); ++i) {
    if (has_to_search(turns[i].view)) {
      order.push_back(i);
    } else {
      actions[i] = act(turns[i]);
    }
  }
  // A lane waits for those that stand earlier in their deals.
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return turns[i].view.position.table.trick; });
  for (std::span<const std::size_t> left = order; !left.empty();) {
    const auto some =
        left.first(left.size() < kFewestRoots ? 1 : std::min<std::size_t>(left.size(), kMostRoots));
    left = left.subspan(some.size());
    std::vector<Decision> decisions;
    decisions.reserve(some.size());
    for (const std::size_t i : some)
      decisions.emplace_back(turns[i], objective, allowed_in(turns[i].view), false);
    const std::vector<SearchResult> results =
        counted([&] { return some.size() == 1 ? std::vector{search(decisions[0])} : search_all(decisions); });
    for (std::size_t i = 0; i < some.size(); ++i)
      actions[some[i]] = best_allowed(results[i], decisions[i].allowed);
  }
  return actions;
}

std::vector<SearchResult> BuiltInPlayer::search_all(std::span<const Decision> decisions) const {
  std::vector<SearchResult> results;
  for (const Decision& decision : decisions) results.push_back(search(decision));
  return results;
}

SearchResult BuiltInPlayer::search(const Decision& decision) const {
  return {.rewards = {}, .choice = id_of(Player::analyse(decision.turn).best)};
}

Analysis BuiltInPlayer::analyse(const Turn& turn) const {
  const auto start = std::chrono::steady_clock::now();
  const Decision decision(turn, objective, allowed_in(turn.view), true);
  SearchResult result = solves(turn.view) ? solve_playoff(decision) : search(decision);
  const std::optional<Action> win = winning_action(decision);
  result.choice = id_of(win.value_or(best_allowed(result, decision.allowed)));
  if (win) {
    if (result.visits[id_of(*win)] == 0)
      result.count(id_of(*win), decision.game.reward(Table{.led = {}, .winner = 0}));
    result.policy = {};
    result.policy[id_of(*win)] = 1;
  }
  if (objective_at(turn) != objective) result.choice = id_of(decide(turn, decision.allowed));
  Analysis analysis = analysis_of(result, decision);
  analysis.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return analysis;
}

void BuiltInPlayer::add_solver(Options& options) {
  options.add("solver", solver, "play the playoff exactly");
}

void BuiltInPlayer::add_weights_and_habits(Options& options) {
  options.add({"weights", "the path of a weights file, or nothing for the shipped ones", "the networks",
               [this] { return Options::Value(weights_); },
               [this](std::string_view path) {
                 weights_ = path;
                 return path.find('\0') == std::string_view::npos;
               }});
  options.add(never_.option());
}

}  // namespace pinochle
