#include "networks/large_evaluator.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "pinochle/search/game.hpp"
#include "pinochle/search/objective.hpp"

namespace pinochle::large {
namespace {

constexpr float kPointsPerActionUnit = 10;
constexpr float kPointsPerCorrectionUnit = 20;
constexpr float kPointsPerWorthUnit = 50;
constexpr int kMostWidth = 512;
constexpr int kMostBlocks = 32;
// Among the outputs.
constexpr int kMarriage = 6;
constexpr int kFirstConcealed = 7;
constexpr int kSuitWorth = 13;
constexpr int kDealWorth = 14;

Tower tower_in(const Tensors& tensors, const std::string& name, Inputs inputs,
               const std::string& width_field) {
  if (tensors.text("features") != features_hash())
    throw std::invalid_argument("its large networks have other inputs than this release's");
  const int width = tensors.number("architecture/" + width_field, IntegerLayer::kGroup, kMostWidth);
  if (width % IntegerLayer::kGroup != 0) throw std::invalid_argument("its width is not a multiple of 16");
  return {tensors, name, inputs, width, tensors.number("architecture/blocks", 1, kMostBlocks)};
}

float action_output(const Tower::Work& work, int sample, int slotted) {
  constexpr int kFirstMarriage = id_of(Action::kMarriageClubs);
  if (slotted < kFaces) return work.suit(sample, slotted / kRanks, slotted % kRanks);
  if (slotted < kFirstMarriage) return work.deal(sample, slotted - kFaces);
  if (slotted < kFirstMarriage + kSuits) return work.suit(sample, slotted - kFirstMarriage, kMarriage);
  return work.deal(sample, slotted - kFaces - kSuits);
}

float summed(const Tower::Work& work, int sample) {
  float sum = work.deal(sample, kDealWorth);
  for (int slot = 0; slot < kSuits; ++slot) sum += work.suit(sample, slot, kSuitWorth);
  return sum;
}

}  // namespace

Networks::Networks(const Tensors& tensors, std::shared_ptr<const Weights> small)
    : base(std::move(small)),
      rules(tensors.has("rules") ? std::optional(Rules::parse(tensors.text("rules"))) : std::nullopt),
      policy(tower_in(tensors, "policy", kPolicyInputs, "width")),
      critic(tower_in(tensors, "critic", kCriticInputs, "critic_width")) {}

std::unique_ptr<Evaluator> Networks::evaluator(const Rules& played) const {
  return std::make_unique<LargeEvaluator>(*this, played);
}

Rules Networks::nearest_trained(const Rules& played) const {
  const Rules standard;
  const Rules classic = Rules::classic();
  const auto double_pinochle = [](const Rules& any) { return any.set_points.back(); };
  const bool is_high = 2 * double_pinochle(played) > double_pinochle(standard) + double_pinochle(classic);
  Rules nearest = with_meld_points(played, rules.value_or(is_high ? classic : standard));
  const auto distance = [&](const auto& points) { return apart(points, played.card_points); };
  nearest.card_points =
      rules ? rules->card_points
            : std::ranges::min(std::array{standard.card_points, classic.card_points, kPlainCardPoints}, {},
                               distance);
  return nearest;
}

void LargeEvaluator::evaluate(std::span<const Moment> moments, std::span<Logits> logits,
                              std::span<Forecast> forecasts) {
  constexpr std::size_t kWidth = kPolicyInputs.size();
  small_.policy(moments, logits);
  std::array<Points, Tower::kSlice> guesses;
  for (std::size_t first = 0; first < moments.size(); first += Tower::kSlice) {
    const int count = static_cast<int>(std::min<std::size_t>(Tower::kSlice, moments.size() - first));
    for (int i = 0; i < count; ++i) {
      const Position& position = moments[first + i].position;
      guesses[i] = first_guess(logits[first + i], position.legal(rules_), position.table.trump);
      describe_for_policy(moments[first + i], rules_, guesses[i],
                          std::span(rows_).subspan(i * kWidth, kWidth));
    }
    networks_.policy.forward(std::span(rows_).first(count * kWidth), work_);
    for (int i = 0; i < count; ++i) {
      const Position& position = moments[first + i].position;
      for (const int id : BitsOf(position.legal(rules_))) {
        const int own = slotted(id, position.table.trump);
        logits[first + i][id] = guesses[i][own] + kPointsPerActionUnit * action_output(work_, i, own);
      }
      if (forecasts.empty()) continue;
      forecasts[first + i].worth = kPointsPerWorthUnit * summed(work_, i) + melds_.margin(position);
      for (int id = 0; id < kFaces; ++id) {
        const int own = slotted(id, position.table.trump);
        forecasts[first + i].conceals[id] = work_.suit(i, own / kRanks, kFirstConcealed + own % kRanks);
      }
    }
  }
  melds_.add_to(moments, 1, logits);
}

// A margin is asked for, so the critic is not told of the target.
void LargeEvaluator::value(std::span<const TracedState> worlds, std::span<float> margins) {
  constexpr std::size_t kWidth = kCriticInputs.size();
  const Rules rules = without_target(rules_);
  small_.value(worlds, margins);
  for (std::size_t first = 0; first < worlds.size(); first += Tower::kSlice) {
    const int count = static_cast<int>(std::min<std::size_t>(Tower::kSlice, worlds.size() - first));
    for (int i = 0; i < count; ++i)
      describe_for_critic(worlds[first + i], rules, margins[first + i], false,
                          std::span(rows_).subspan(i * kWidth, kWidth));
    networks_.critic.forward(std::span(rows_).first(count * kWidth), work_);
    for (int i = 0; i < count; ++i) {
      const Table& table = worlds[first + i].state.table;
      if (has_value(table))
        margins[first + i] += reward_for(table.player, kPointsPerCorrectionUnit * summed(work_, i));
    }
  }
  melds_.add_to(worlds, margins);
}

}  // namespace pinochle::large
