#include "pinochle/search/agent.hpp"

#include <filesystem>
#include <limits>
#include <stdexcept>

#include "agents/deal_memory.hpp"
#include "agents/decision.hpp"
#include "agents/guesses.hpp"
#include "agents/registry.hpp"
#include "networks/large_evaluator.hpp"

namespace pinochle {
namespace {

std::vector<Agent::OptionInfo> info_of(Player& player) {
  std::vector<Agent::OptionInfo> infos;
  const Options options = player.options();
  for (const Options::Option& option : options.all())
    infos.push_back({option.name, option.get(), option.allowed, option.help});
  return infos;
}

std::string weights_option(Player& player) {
  for (const Agent::OptionInfo& option : info_of(player)) {
    if (option.name == "weights") return Options::text(option.value);
  }
  return {};
}

}  // namespace

std::array<float, kActions> values_to_come(const Analysis& analysis) {
  std::array<float, kActions> values{};
  values.fill(std::numeric_limits<float>::quiet_NaN());
  for (const ActionValue& one : analysis.actions)
    values[id_of(one.action)] = static_cast<float>(one.value - analysis.margin);
  return values;
}

Options Player::options() { return {}; }
void Player::check_options() const {}
bool Player::uses_networks() const { return false; }
bool Player::uses_large_networks() const { return false; }
bool Player::cheats() const { return false; }

Analysis Player::analyse(const Turn& /*turn*/) const {
  throw std::invalid_argument(std::string(about().name) +
                              " does not search, so it has no values to give; try champion or ismcts");
}

Agent::Agent(std::string_view spec, std::uint64_t seed, const std::string& shipped_weights)
    : Agent(located(spec, seed, [&](const std::string& named) {
        const std::string_view file = Weights::shipped_file(named);
        if (file.empty()) return named.empty() ? shipped_weights : named;
        return std::filesystem::path(shipped_weights).replace_filename(file).string();
      })) {}

Agent::Agent(std::shared_ptr<Player> player, std::uint64_t seed, std::shared_ptr<const Model> model)
    : player_(std::move(player)),
      model_(std::move(model)),
      memory_(std::make_shared<DealMemory>()),
      seed_(seed) {
  if (!player_) throw std::invalid_argument("an agent needs a player");
  if (player_->uses_networks() != (model_ != nullptr)) {
    throw std::invalid_argument(model_
                                    ? "a model is given, but none of these options uses a network"
                                    : std::string(name()) + " needs networks: name a file with weights=PATH");
  }
}

Agent Agent::guided_by(std::shared_ptr<const Model> model, std::string_view spec, std::uint64_t seed) {
  return Agent(player_from(spec), seed, std::move(model));
}

Agent Agent::located(std::string_view spec, std::uint64_t seed, const Locate& locate) {
  std::shared_ptr<Player> player = player_from(spec);
  const std::string named = weights_option(*player);
  if (!player->uses_networks() && !named.empty())
    throw std::invalid_argument("weights are given, but none of these options uses a network");
  const std::string path = player->uses_networks() ? locate(named) : "";
  std::shared_ptr<const Weights> weights = path.empty() ? nullptr : Weights::cached(path);
  std::shared_ptr<const Model> model = weights;
  if (weights && player->uses_large_networks()) {
    if (!weights->large)
      throw std::invalid_argument(path +
                                  " has no large networks; `pinochle train --network large` makes them");
    model = weights->large;
  }
  Agent agent(std::move(player), seed, model);
  agent.weights_ = std::move(weights);
  return agent;
}

std::vector<std::string> Agent::names() { return player_names(); }
std::string_view Agent::summary(std::string_view name) { return player_named(name)->about().summary; }
std::vector<Agent::OptionInfo> Agent::defaults(std::string_view name) { return info_of(*player_named(name)); }

std::string_view Agent::name() const { return player_->about().name; }
std::vector<Agent::OptionInfo> Agent::options() const { return info_of(*player_); }
std::string Agent::spec(bool full) const {
  return full ? player_->options().spec(name()) : short_spec(*player_);
}
int Agent::behaviour() const { return player_->about().behaviour; }
bool Agent::cheats() const { return player_->cheats(); }

Agent Agent::with_seed(std::uint64_t seed) const {
  Agent copy = *this;
  copy.memory_ = std::make_shared<DealMemory>();
  copy.seed_ = seed;
  return copy;
}

Action Agent::act(const View& view, const Poll& poll) const {
  if (view.forgets()) return act_over_guesses(*this, view, poll);
  return player_->act(turn(view, nullptr, poll));
}
Analysis Agent::analyse(const View& view, const Poll& poll) const {
  if (view.forgets()) return analyse_over_guesses(*this, view, poll);
  return player_->analyse(turn(view, nullptr, poll));
}
Action Agent::cheat(const Deal& deal, const Poll& poll) const {
  return player_->act(turn(deal.view(deal.player()), &deal.state(), poll));
}
Analysis Agent::analyse_cheating(const Deal& deal, const Poll& poll) const {
  return player_->analyse(turn(deal.view(deal.player()), &deal.state(), poll));
}

Turn Agent::turn(const View& view, const State* truth, const Poll& poll) const {
  if (cheats() != (truth != nullptr)) {
    throw std::invalid_argument(std::string(name()) + (cheats()
                                                           ? " cheats: give it the whole deal, not a view"
                                                           : " takes a player's view, not the whole deal"));
  }
  check_turn(view);
  return {view, truth, model_, seed_, poll, *memory_};
}

}  // namespace pinochle
