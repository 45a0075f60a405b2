#include "arena/targets.hpp"

#include <algorithm>
#include <atomic>
#include <limits>

#include "networks/observation.hpp"
#include "pinochle/search/objective.hpp"
#include "pinochle/search/parallel.hpp"

namespace pinochle {

struct Targets::Played {
  struct Found {
    std::array<float, kActions> policy{};
    std::array<float, kActions> values{};
  };

  void play(const Plan& plan, bool searches, std::uint64_t seed, const Poll& poll) {
    // A Deal takes no target beyond the largest, which is out of reach under any sane points.
    Rules rules = plan.rules;
    rules.target = kMaxTarget;
    deal = Deal(shuffled_deck(derive_seed(seed, 0)), rules);
    const std::array agents = {plan.agent.with_seed(derive_seed(seed, 1)),
                               plan.agent.with_seed(derive_seed(seed, 2))};
    while (!deal.is_over()) {
      poll();
      const Agent& agent = agents[deal.player()];
      const View view = deal.view(deal.player());
      Found& own = found.emplace_back();
      own.values.fill(std::numeric_limits<float>::quiet_NaN());
      if (!searches || count_bits(deal.legal()) == 1) {
        const Action action = agent.cheats() ? agent.cheat(deal, poll) : agent.act(view, poll);
        own.policy[id_of(action)] = 1;
        deal.apply(action);
        continue;
      }
      const Analysis analysis =
          agent.cheats() ? agent.analyse_cheating(deal, poll) : agent.analyse(view, poll);
      own = {analysis.policy, values_to_come(analysis)};
      deal.apply(analysis.best);
    }
  }

  Deal deal{shuffled_deck(0)};
  std::vector<Found> found;  // for each action
};

Targets::Targets(const Plan& plan, const std::function<void(int)>& progress, const Poll& poll)
    : first_(plan.first), played_(plan.deals, Played()) {
  const bool searches = std::ranges::any_of(
      plan.agent.options(), [](const Agent::OptionInfo& option) { return option.name == "iterations"; });
  std::atomic<int> next = 0;
  std::atomic<int> done = 0;
  const Poll telling = [&] {
    if (poll) poll();
    progress(done);
  };
  run_on_threads(std::min(plan.threads, plan.deals), telling, [&](int /*thread*/, const Poll& own_poll) {
    for (int deal = next++; deal < plan.deals; deal = next++, ++done)
      played_[deal].play(plan, searches, derive_seed(plan.seed, plan.first + deal), own_poll);
  });
}

Targets::~Targets() = default;

std::size_t Targets::rows() const {
  std::size_t count = 0;
  for (const Played& played : played_) count += played.found.size();
  return count;
}

void Targets::write(const Columns& columns, const Poll& poll) const {
  std::size_t row = 0;
  for (std::int64_t number = first_; const auto& [end, found] : played_) {
    if (poll) poll();
    const std::array final_margins = {margin_of(end.view(0)), margin_of(end.view(1))};
    Deal deal(end.deck(), end.rules());
    for (int step = 0; step < end.history().size(); ++step, ++row) {
      const int player = deal.player();
      const View view = deal.view(player);
      write_observation(view.position, columns.observations, row);
      write_events(view, columns.events, row);
      write_legal(view.legal(), columns.legal, row);
      write_cards(deal.state().hands[player ^ 1].concealed(), columns.hidden, row);
      columns.actions[row] = id_of(end.history()[step].action);
      std::ranges::copy(found[step].policy, &columns.policy[row * kActions]);
      std::ranges::copy(found[step].values, &columns.values[row * kActions]);
      columns.to_come[row] = static_cast<float>(final_margins[player] - margin_of(view));
      columns.players[row] = static_cast<std::int8_t>(player);
      columns.deals[row] = number;
      deal.apply(end.history()[step].action);
    }
    ++number;
  }
}

}  // namespace pinochle
