#include "config.hpp"

#include <array>
#include <stdexcept>

#include "pinochle/learn/inference.hpp"
#include "pinochle/text.hpp"

namespace pinochle {
namespace {

struct Entry {
  std::string_view name;
  std::string_view summary;
  int behaviour = 1;
};

// In the order of Kind.
constexpr std::array<Entry, 10> kEntries = {{
    {"random", "picks any legal action"},
    {"greedy", "rules of thumb with tunable weights"},
    {"ismcts", "single-observer ISMCTS; without options, the textbook baseline"},
    {"mo-ismcts", "ISMCTS with a tree for each player"},
    {"det-uct", "a UCT tree for each sampled world"},
    {"flat", "rollouts of every action in shared worlds"},
    {"pimc", "flat search with each rollout's playoff solved exactly"},
    {"oracle", "CHEATS: a tree search that sees every card, as a yardstick"},
    {"policy", "the trained network alone, and the solver in the playoff"},
    {"champion", "the strongest agent that we have measured"},
}};

void add_budget(AgentConfig& config, Options& options) {
  options.add("iterations", config.iterations, 0, Budget::kMostIterations, "rollouts a move; 0 for no limit");
  options.add("ms", config.ms, 0, 86'400'000, "milliseconds a move; 0 for no limit");
  options.add("threads", config.threads, 1, 256, "independent searches, added up at the root");
  options.add("objective", config.objective, {"points", "match"},
              "the deal's margin, or the chance to win the match");
}

void add_tree(AgentConfig& config, Options& options) {
  options.add("exploration", config.exploration, 0, 100,
              "the selection rule's constant, in hundreds of points");
  options.add("memory", config.memory, 1, 65'536, "megabytes for the trees of all threads");
  if (config.kind != Kind::kMoIsmcts)
    options.add("batch", config.batch, 1, 256, "leaves rolled out together, in vector lanes");
  if (config.kind == Kind::kIsmcts)
    options.add("repeats", config.repeats, 1, 64,
                "random rollouts of each leaf, in vector lanes; wants a batch");
  if (config.kind == Kind::kDetUct)
    options.add("worlds", config.worlds, 1, 1000, "how many trees share the budget");
}

void add_guidance(AgentConfig& config, Options& options) {
  options.add("prior", config.prior, "start from the policy network's choice");
  options.add("value", config.value, "end rollouts early, with the value networks' estimate");
  options.add("horizon", config.horizon, 0, kStockTricks, "tricks that a rollout plays before that estimate");
  options.add("inference", config.inference,
              "weight worlds by what the opponent's actions say of their hand");
  options.add("recall", config.recall, 0, kStockTricks,
              "tricks of the opponent's play that inference explains with the policy");
}

void add_weights(AgentConfig& config, Options& options) {
  options.add({"weights", "the path of a weights file, or nothing for the shipped ones", "the networks",
               [&config] { return Options::Value(config.weights); },
               [&config](std::string_view path) {
                 config.weights = path;
                 return path.find('\0') == std::string_view::npos;
               }});
}

}  // namespace

std::vector<std::string> AgentConfig::names() {
  std::vector<std::string> all(kEntries.size());
  std::ranges::transform(kEntries, all.begin(), &Entry::name);
  return all;
}

std::string_view AgentConfig::name() const { return kEntries[static_cast<int>(kind)].name; }
std::string_view AgentConfig::summary() const { return kEntries[static_cast<int>(kind)].summary; }
int AgentConfig::behaviour() const { return kEntries[static_cast<int>(kind)].behaviour; }

AgentConfig AgentConfig::named(std::string_view name) {
  std::string dashed(name);
  std::ranges::replace(dashed, '_', '-');
  const auto* const entry = std::ranges::find(kEntries, dashed, &Entry::name);
  if (entry == kEntries.end()) {
    throw std::invalid_argument("unknown agent " + in_quotes(name) + "; the agents are " +
                                joined(names(), ", ") + ", or a Python class as file.py::Class");
  }
  AgentConfig config;
  config.kind = static_cast<Kind>(entry - kEntries.begin());
  if (config.kind >= Kind::kFlat) {
    config.rollout = RolloutPolicy::kGreedy;
    config.solver = true;
    config.enumerate = true;
  }
  if (config.kind == Kind::kDetUct) config.enumerate = true;
  if (config.kind == Kind::kPimc) config.iterations = 200;
  if (config.kind == Kind::kChampion) {
    config.iterations = 0;
    config.ms = 50;
    config.objective = Objective::kMatch;
    config.rollout = RolloutPolicy::kPolicy;
    config.prior = true;
    config.value = true;
    config.horizon = 5;
    config.inference = true;
    config.recall = Inference::kRecall;
  }
  return config;
}

AgentConfig AgentConfig::parse(std::string_view spec) {
  const Spec parsed = Spec::parse(spec);
  AgentConfig config = named(parsed.name);
  // Naming one budget lifts the other's default.
  if (parsed.sets("ms") || parsed.sets("iterations")) {
    config.iterations = 0;
    config.ms = 0;
  }
  config.options().apply(parsed);
  if (config.iterations == 0 && config.ms == 0)
    throw std::invalid_argument("a search needs iterations or ms above 0");
  return config;
}

Options AgentConfig::options() {
  Options all;
  if (kind == Kind::kGreedy) greedy.add_to(all);
  if (searches()) {
    add_budget(*this, all);
    all.add("rollout", rollout, {"random", "greedy", "policy"}, "who plays the rollouts");
    if (kind != Kind::kOracle)
      all.add("enumerate", enumerate, "go through all worlds when few are left, instead of sampling");
    if (kind == Kind::kIsmcts || kind == Kind::kMoIsmcts || kind == Kind::kDetUct || kind == Kind::kOracle)
      add_tree(*this, all);
    if (kind == Kind::kIsmcts || kind == Kind::kFlat || kind == Kind::kChampion) add_guidance(*this, all);
  }
  if (kind != Kind::kRandom) all.add("solver", solver, "play the playoff exactly");
  if (searches() || kind == Kind::kPolicy) add_weights(*this, all);
  if (searches() || kind == Kind::kPolicy) all.add(never.option());
  return all;
}

}  // namespace pinochle
