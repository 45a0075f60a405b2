#include "pinochle/search/agent.hpp"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <optional>
#include <stdexcept>

#include "decision.hpp"
#include "pinochle/learn/evaluator.hpp"

namespace pinochle {
namespace {

// A weights file ends in its checksum. Copying tools keep a file's time, so that alone would not do.
std::array<char, 8> last_bytes(const std::string& path) {
  std::array<char, 8> bytes{};
  std::error_code unreadable;
  if (std::filesystem::is_regular_file(path, unreadable))
    std::ifstream(path, std::ios::binary)
        .seekg(-std::ssize(bytes), std::ios::end)
        .read(bytes.data(), bytes.size());
  return bytes;
}

// Tournaments make many agents of one file. The latest few are kept until they change on disk.
std::shared_ptr<const Weights> cached_weights(const std::string& path) {
  struct Entry {
    std::filesystem::path path;
    std::filesystem::file_time_type written;
    std::array<char, 8> ending;
    std::shared_ptr<const Weights> weights;
  };
  struct Cache {
    std::mutex mutex;
    std::vector<Entry> entries;
  };
  constexpr std::size_t kKept = 8;
  static Cache& cache = *new Cache;  // never destroyed: a thread may still be searching as the program ends
  std::error_code unreadable;        // Weights::load says why
  Entry wanted{std::filesystem::absolute(path, unreadable),
               std::filesystem::last_write_time(path, unreadable), last_bytes(path), nullptr};
  const std::scoped_lock lock(cache.mutex);
  for (const Entry& entry : cache.entries) {
    if (entry.path == wanted.path && entry.written == wanted.written && entry.ending == wanted.ending)
      return entry.weights;
  }
  wanted.weights = std::make_shared<const Weights>(Weights::load(path));
  if (cache.entries.size() == kKept) cache.entries.erase(cache.entries.begin());
  return cache.entries.emplace_back(std::move(wanted)).weights;
}

// Setting a Greedy up takes longer than asking it.
Action greedy_action(const View& view, const GreedyWeights& weights) {
  struct Latest {
    Rules rules;
    Suit trump;
    GreedyWeights weights;
    Greedy greedy{rules, trump, weights};
  };
  thread_local std::optional<Latest> latest;
  const Suit trump = view.position.table.trump;
  if (!latest || latest->trump != trump || latest->rules != view.rules || latest->weights != weights) {
    latest.emplace(Latest{view.rules, trump, weights});
  }
  return latest->greedy.act(view.position);
}

Action policy_action(const View& view, const Weights& weights, Actions allowed) {
  Evaluator evaluator(weights, view.rules);
  if (allowed == view.legal()) return evaluator.act(view.position);
  const Chances chances = evaluator.chances(view.position);
  int best = std::countr_zero(allowed);
  for (const int id : BitsOf(allowed)) best = chances[id] > chances[best] ? id : best;
  return action_with_id(best);
}

// The searches know nothing of a restriction: a barred choice gives way to the best of the rest.
Action best_allowed(const Verdict& verdict, Actions allowed) {
  if ((allowed & bit_of(verdict.best)) != 0) return verdict.best;
  const auto merit = [&result = verdict.result](int id) {
    return std::pair(result.visits[id], result.rewards[id].mean());
  };
  int best = std::countr_zero(allowed);
  for (const int id : BitsOf(allowed)) best = merit(id) > merit(best) ? id : best;
  return action_with_id(best);
}

std::optional<Action> win_on_the_spot(const Decision& decision) {
  if (decision.game.objective() != Objective::kMatch) return {};
  const State state = Sampler(decision.position).known();
  for (const int id : BitsOf(decision.allowed())) {
    State next = state;
    decision.game.apply(next, id);
    if (next.table.winner == state.player()) return action_with_id(id);
  }
  return {};
}

std::vector<Agent::OptionInfo> info_of(AgentConfig config) {
  std::vector<Agent::OptionInfo> infos;
  const Options options = config.options();
  for (const Options::Option& option : options.all())
    infos.push_back({option.name, option.get(), option.allowed, option.help});
  return infos;
}

Analysis report(const Decision& decision, const Verdict& verdict) {
  const SearchResult& result = verdict.result;
  Analysis analysis{verdict.best, {}, result.iterations, result.moves, result.nodes, result.depth};
  for (const int id : BitsOf(decision.allowed())) {
    const Tally& rewards = result.rewards[id];
    analysis.actions.push_back({action_with_id(id), decision.game.shown(rewards.mean()),
                                result.exact ? 0 : rewards.error() * decision.game.scale(),
                                result.visits[id]});
  }
  std::ranges::stable_sort(analysis.actions, std::greater(), [&](const ActionValue& one) {
    return std::tuple(one.action == verdict.best, one.visits > 0, one.visits > 0 ? one.value : 0);
  });
  return analysis;
}

}  // namespace

Agent::Agent(std::string_view spec, std::uint64_t seed, const std::string& shipped_weights)
    : Agent(located(spec, seed,
                    [&](const std::string& named) { return named.empty() ? shipped_weights : named; })) {}

Agent Agent::located(std::string_view spec, std::uint64_t seed, const Locate& locate) {
  Agent agent;
  agent.config_ = std::make_shared<const AgentConfig>(AgentConfig::parse(spec));
  agent.seed_ = seed;
  if (!agent.config_->needs_weights()) {
    if (!agent.config_->weights.empty())
      throw std::invalid_argument("weights are given, but none of these options uses a network");
    return agent;
  }
  const std::string path = locate(agent.config_->weights);
  if (path.empty())
    throw std::invalid_argument(std::string(agent.name()) + " needs networks: name a file with weights=PATH");
  agent.weights_ = cached_weights(path);
  return agent;
}

std::vector<std::string> Agent::names() { return AgentConfig::names(); }
std::string_view Agent::summary(std::string_view name) { return AgentConfig::named(name).summary(); }
std::vector<Agent::OptionInfo> Agent::defaults(std::string_view name) {
  return info_of(AgentConfig::named(name));
}

std::string_view Agent::name() const { return config_->name(); }
std::vector<Agent::OptionInfo> Agent::options() const { return info_of(*config_); }
int Agent::behaviour() const { return config_->behaviour(); }
bool Agent::cheats() const { return config_->kind == Kind::kOracle; }

std::string Agent::spec(bool full) const {
  AgentConfig own = *config_;
  AgentConfig plain = AgentConfig::named(name());
  // Naming one budget lifts the other's default, so a changed budget names all that is not zero.
  if (own.ms != plain.ms || own.iterations != plain.iterations) plain.ms = plain.iterations = 0;
  const Options defaults = plain.options();
  return own.options().spec(name(), full ? nullptr : &defaults);
}

Agent Agent::with_seed(std::uint64_t seed) const {
  Agent copy = *this;
  copy.seed_ = seed;
  return copy;
}

Action Agent::act(const View& view, const Poll& poll) const { return act(view, nullptr, poll); }
Analysis Agent::analyse(const View& view, const Poll& poll) const { return analyse(view, nullptr, poll); }
Action Agent::cheat(const Deal& deal, const Poll& poll) const {
  return act(deal.view(deal.player()), &deal.state(), poll);
}
Analysis Agent::analyse_cheating(const Deal& deal, const Poll& poll) const {
  return analyse(deal.view(deal.player()), &deal.state(), poll);
}

void Agent::check(const View& view, const State* truth) const {
  if (cheats() != (truth != nullptr)) {
    throw std::invalid_argument(cheats()
                                    ? "oracle cheats: give it the whole deal, not a view"
                                    : std::string(name()) + " takes a player's view, not the whole deal");
  }
  if (view.position.table.is_over()) throw std::invalid_argument("the deal is over");
  if (!view.position.is_my_turn()) {
    throw std::invalid_argument("this is player " + std::to_string(view.position.seat) +
                                "'s view, and it is not their turn");
  }
}

Action Agent::act(const View& view, const State* truth, const Poll& poll) const {
  check(view, truth);
  const Actions legal = config_->never.allowed(view.position, view.legal());
  const bool solves = config_->solver && view.position.table.in_playoff();
  if (count_bits(legal) == 1) return action_with_id(std::countr_zero(legal));
  if (config_->kind == Kind::kRandom)
    return action_with_id(Rng(derive_seed(seed_, view.position.hash())).pick(legal));
  if (config_->kind == Kind::kGreedy && !solves) return greedy_action(view, config_->greedy);
  if (config_->kind == Kind::kPolicy && !solves) {
    return view.position.table.in_playoff() ? greedy_action(view, {}) : policy_action(view, *weights_, legal);
  }
  const Decision decision(*config_, weights_.get(), view, truth, poll, seed_, false);
  if (const std::optional<Action> win = win_on_the_spot(decision)) return *win;
  const Action best = solves ? best_playoff_card(decision) : run_search(decision).best;
  // A search for the best action alone may have left the others unexplored.
  return (legal & bit_of(best)) != 0 ? best : analyse(view, truth, poll).best;
}

Analysis Agent::analyse(const View& view, const State* truth, const Poll& poll) const {
  check(view, truth);
  const bool solves = config_->solver && view.position.table.in_playoff();
  if (!config_->searches() && !solves) {
    throw std::invalid_argument(std::string(name()) +
                                " does not search, so it has no values to give; try champion or ismcts");
  }
  const auto start = std::chrono::steady_clock::now();
  const Decision decision(*config_, weights_.get(), view, truth, poll, seed_, true);
  Verdict verdict = solves ? solve_playoff(decision) : run_search(decision);
  const std::optional<Action> win = win_on_the_spot(decision);
  verdict.best = win.value_or(best_allowed(verdict, decision.allowed()));
  if (win && verdict.result.visits[id_of(*win)] == 0) {
    verdict.result.count(id_of(*win), decision.game.reward(Table{.led = {}, .winner = 0}));
  }
  Analysis analysis = report(decision, verdict);
  analysis.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return analysis;
}

}  // namespace pinochle
