#include "analysis/predictions.hpp"

#include <cmath>
#include <numeric>
#include <stdexcept>

#include "agents/parts/world_source.hpp"
#include "networks/choice.hpp"
#include "networks/large_evaluator.hpp"
#include "pinochle/search/game.hpp"
#include "pinochle/search/objective.hpp"
#include "solver/endgame.hpp"

namespace pinochle {
namespace {

constexpr std::size_t kAtATime = 256;
// The small networks have no heads for a view's value or its hidden cards, so those are means over worlds.
constexpr int kWorldsPerView = 128;

// Views of the stock phase that share their rules.
struct Group {
  Rules rules;
  std::vector<std::size_t> rows;
  std::vector<Moment> moments;
};

template <class InStockPhase, class InPlayoff>
void in_groups(std::span<const View> views, const Poll& poll, InStockPhase in_stock_phase,
               InPlayoff in_playoff) {
  std::vector<Trail> trails(kAtATime);
  Group group;
  const auto flush = [&] {
    if (!group.rows.empty()) in_stock_phase(group);
    group.rows.clear();
    group.moments.clear();
  };
  for (std::size_t row = 0; row < views.size(); ++row) {
    const View& view = views[row];
    if (!view.position.is_my_turn())
      throw std::invalid_argument("view " + std::to_string(row) + " is of a player who is not to act");
    if (poll) poll();
    if (view.position.table.in_playoff()) {
      in_playoff(row, Sampler(view.position).known());
      continue;
    }
    if (group.rules != view.rules || group.rows.size() == kAtATime) flush();
    group.rules = view.rules;
    group.moments.push_back({view.position, &(trails[group.rows.size()] = Trail(view.history))});
    group.rows.push_back(row);
  }
  flush();
}

std::vector<large::Forecast> forecasts_for(const Group& group, const large::Networks& networks) {
  std::vector<Logits> logits(group.rows.size());
  std::vector<large::Forecast> forecasts(group.rows.size());
  large::LargeEvaluator(networks, without_target(group.rules)).evaluate(group.moments, logits, forecasts);
  return forecasts;
}

std::vector<TracedState> believed_worlds(const View& view, Evaluator& evaluator) {
  Rng rng(view.position.hash());
  WorldSource source({view, view.position, &evaluator, {}}, {.inference = true}, {}, rng);
  std::vector<TracedState> worlds(kWorldsPerView, {{}, view.position.gone, Trail(view.history)});
  for (TracedState& world : worlds) world.state = source(rng);
  return worlds;
}

}  // namespace

void predict_actions(const Weights& weights, std::span<const View> views, std::span<float> rows,
                     const Poll& poll) {
  const Model& model = weights.large ? static_cast<const Model&>(*weights.large) : weights;
  std::ranges::fill(rows, 0.0F);
  in_groups(
      views, poll,
      [&](const Group& group) {
        std::vector<Logits> logits(group.rows.size());
        model.evaluator(group.rules)->policy(group.moments, logits);
        for (std::size_t i = 0; i < logits.size(); ++i)
          std::ranges::copy(softmax(logits[i], views[group.rows[i]].legal()),
                            &rows[group.rows[i] * kActions]);
      },
      [&](std::size_t row, const State& state) {
        rows[row * kActions + thread_solver(views[row].rules).best(playoff_of(state)).id()] = 1;
      });
}

void predict_margins(const Weights& weights, std::span<const View> views, std::span<float> margins,
                     const Poll& poll) {
  in_groups(
      views, poll,
      [&](const Group& group) {
        if (weights.large) {
          const std::vector<large::Forecast> forecasts = forecasts_for(group, *weights.large);
          for (std::size_t i = 0; i < forecasts.size(); ++i) margins[group.rows[i]] = forecasts[i].worth;
          return;
        }
        const std::unique_ptr<Evaluator> evaluator = weights.evaluator(group.rules);
        for (const std::size_t row : group.rows) {
          std::array<float, kWorldsPerView> each{};
          evaluator->value(believed_worlds(views[row], *evaluator), each);
          margins[row] = reward_for(views[row].position.seat,
                                    std::accumulate(each.begin(), each.end(), 0.0F) / kWorldsPerView);
        }
      },
      [&](std::size_t row, const State& state) {
        const Rules rules = without_target(views[row].rules);
        const int to_come = margin_so_far(solved_table(thread_solver(rules), state, rules), rules) -
                            margin_so_far(state.table, rules);
        margins[row] = reward_for(state.player(), static_cast<float>(to_come));
      });
}

void predict_concealed(const Weights& weights, std::span<const View> views, std::span<float> rows,
                       const Poll& poll) {
  std::ranges::fill(rows, 0.0F);
  const auto mark = [&](std::size_t row, const Hand& hand, float share) {
    for (const int id : BitsOf(hand.concealed().any())) rows[row * kFaces + id] += share;
  };
  in_groups(
      views, poll,
      [&](const Group& group) {
        if (!weights.large) {
          const std::unique_ptr<Evaluator> evaluator = weights.evaluator(group.rules);
          for (const std::size_t row : group.rows) {
            for (const TracedState& world : believed_worlds(views[row], *evaluator))
              mark(row, world.state.hands[views[row].position.seat ^ 1], 1.0F / kWorldsPerView);
          }
          return;
        }
        const std::vector<large::Forecast> forecasts = forecasts_for(group, *weights.large);
        for (std::size_t i = 0; i < forecasts.size(); ++i) {
          const Position& position = group.moments[i].position;
          const Cards unseen = position.unseen();
          // What counting settles is not left to the network.
          const bool has_room = unseen.size() > position.face_down_stock();
          for (int id = 0; id < kFaces; ++id) {
            const int copies = unseen.count(Card(id));
            const bool surely =
                position.other.concealed().count(Card(id)) > 0 || copies > position.face_down_stock();
            rows[group.rows[i] * kFaces + id] = surely ? 1
                                                : copies == 0 || !has_room
                                                    ? 0
                                                    : 1 / (1 + std::exp(-forecasts[i].conceals[id]));
          }
        }
      },
      [&](std::size_t row, const State& state) { mark(row, state.hands[state.player() ^ 1], 1); });
}

std::vector<Deal> deals_behind(const View& view, int count, std::uint64_t seed, const Model* model,
                               const Poll& poll) {
  if (view.is_typed())
    throw std::invalid_argument("a typed position has no history, so no whole deal stands behind it");
  if (model != nullptr && !view.position.is_my_turn() && !view.position.table.in_playoff())
    throw std::invalid_argument("inference is for the player to act");
  const std::unique_ptr<Evaluator> evaluator = model != nullptr ? model->evaluator(view.rules) : nullptr;
  Rng rng(seed);
  WorldSource source({view, view.position, evaluator.get(), poll},
                     {.inference = model != nullptr,
                      .particles = ParticleSource::kThoroughCount,
                      .effort = ParticleSource::kThoroughEffort},
                     {}, rng);
  std::vector<Deal> deals;
  while (std::ssize(deals) < count) {
    if (poll) poll();
    const std::optional<Deck> deck = view.deck_behind(source(rng), rng);
    if (!deck) continue;
    Deal& deal = deals.emplace_back(*deck, view.rules, view.position.table.dealer, view.start_scores);
    for (const Event& event : view.history) deal.apply(event.action);
  }
  return deals;
}

}  // namespace pinochle
