#include "agents/many_roots.hpp"

#include "agents/built_in.hpp"

namespace pinochle {

bool ManyRoots::suits(const Agent& agent) {
  const auto* player = dynamic_cast<const BuiltInPlayer*>(agent.player_.get());
  return player != nullptr && player->searches_many_roots();
}

bool ManyRoots::searches(const Agent& agent, const View& view) {
  return static_cast<const BuiltInPlayer&>(*agent.player_).has_to_search(view);
}

std::vector<Action> ManyRoots::act(const Agent& agent, std::span<const View> views,
                                   std::span<const std::uint64_t> seeds, const Poll& poll) {
  std::vector<Action> actions(views.size());
  std::vector<Turn> turns;
  std::vector<std::size_t> places;
  const auto search = [&] {
    const std::vector<Action> found = static_cast<const BuiltInPlayer&>(*agent.player_).act_at_once(turns);
    for (std::size_t i = 0; i < found.size(); ++i) actions[places[i]] = found[i];
    turns.clear();
    places.clear();
  };
  for (std::size_t i = 0; i < views.size(); ++i) {
    if (views[i].forgets() || !suits(agent)) {
      if (poll) poll();
      actions[i] = (seeds[i] == agent.seed() ? agent : agent.with_seed(seeds[i])).act(views[i], poll);
      continue;
    }
    if (!turns.empty() && views[i].rules != turns.front().view.rules) search();
    turns.push_back(agent.turn(views[i], nullptr, poll));
    turns.back().agent_seed = seeds[i];
    places.push_back(i);
  }
  if (!turns.empty()) search();
  return actions;
}

std::vector<Action> Agent::act_batch(std::span<const View> views, const Poll& poll) const {
  return ManyRoots::act(*this, views, std::vector(views.size(), seed_), poll);
}

}  // namespace pinochle
