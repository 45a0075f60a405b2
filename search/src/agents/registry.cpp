#include "agents/registry.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "pinochle/text.hpp"

namespace pinochle {
namespace players {
#define PINOCHLE_PLAYER(file) std::unique_ptr<Player> make_##file();
#include "players.inc"
#undef PINOCHLE_PLAYER
}  // namespace players

namespace {

struct Registered {
  std::string_view name;
  std::unique_ptr<Player> (*make)();
};

const std::vector<Registered>& registry() {
  static const std::vector<Registered>& all = *[] {
#define PINOCHLE_PLAYER(file) {players::make_##file()->about().name, &players::make_##file},
    // Never destroyed: a thread may still be making agents as the program ends.
    auto* found = new std::vector<Registered>{
#include "players.inc"
    };
#undef PINOCHLE_PLAYER
    // From the simplest up. Any other follows, in the order of the files.
    constexpr std::array kOrder = {"random", "greedy", "ismcts", "adaptive", "mo-ismcts", "det-uct",
                                   "flat",   "pimc",   "oracle", "policy",   "network",   "champion"};
    std::ranges::stable_sort(*found, {},
                             [&](const Registered& one) { return std::ranges::find(kOrder, one.name); });
    return found;
  }();
  return all;
}

// The limits of a search, or none unless it has at least two.
std::vector<Options::Option> budget_of(const Options& options) {
  std::vector<Options::Option> budget;
  std::ranges::copy_if(options.all(), std::back_inserter(budget), [](const Options::Option& one) {
    return one.name == "iterations" || one.name == "ms" || one.name == "deal_ms";
  });
  return budget.size() >= 2 ? budget : std::vector<Options::Option>();
}

std::string text_of(const std::vector<Options::Option>& budget) {
  std::string text;
  for (const Options::Option& limit : budget) text += Options::text(limit.get()) + " ";
  return text;
}

void lift(const std::vector<Options::Option>& budget) {
  for (const Options::Option& limit : budget) limit.set("0");
}

}  // namespace

std::vector<std::string> player_names() {
  std::vector<std::string> names(registry().size());
  std::ranges::transform(registry(), names.begin(), &Registered::name);
  return names;
}

std::unique_ptr<Player> player_named(std::string_view name) {
  std::string dashed(name);
  std::ranges::replace(dashed, '_', '-');
  const auto found = std::ranges::find(registry(), dashed, &Registered::name);
  if (found != registry().end()) return found->make();
  throw std::invalid_argument("unknown agent " + in_quotes(name) + "; the agents are " +
                              joined(player_names(), ", ") + ", or a Python class as file.py::Class");
}

std::unique_ptr<Player> player_from(std::string_view spec) {
  const Spec parsed = Spec::parse(spec);
  std::unique_ptr<Player> player = player_named(parsed.name);
  const Options options = player->options();
  const std::vector<Options::Option> budget = budget_of(options);
  // Naming one limit lifts the others' defaults.
  if (std::ranges::any_of(budget, [&](const Options::Option& limit) { return parsed.sets(limit.name); }))
    lift(budget);
  options.apply(parsed);
  if (!budget.empty() && text_of(budget).find_first_not_of("0 ") == std::string::npos)
    throw std::invalid_argument("a search needs iterations or ms above 0, or a deal_ms");
  player->check_options();
  return player;
}

std::string short_spec(Player& player) {
  const std::string_view name = player.about().name;
  const Options own = player.options();
  const auto found = std::ranges::find(registry(), name, &Registered::name);
  const std::unique_ptr<Player> plain = found == registry().end() ? nullptr : found->make();
  if (const Player* same = plain.get(); same == nullptr || typeid(*same) != typeid(player))
    return own.spec(name);
  const Options defaults = plain->options();
  // So a changed budget has to name each limit that is not zero.
  if (text_of(budget_of(own)) != text_of(budget_of(defaults))) lift(budget_of(defaults));
  return own.spec(name, &defaults);
}

}  // namespace pinochle
