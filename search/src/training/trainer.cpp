#include "training/trainer.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include "networks/bytes.hpp"
#include "pinochle/search/objective.hpp"
#include "pinochle/search/parallel.hpp"
#include "pinochle/text.hpp"
#include "solver/endgame.hpp"
#include "training/adam.hpp"
#include "training/self_play.hpp"

namespace pinochle {
namespace {

constexpr std::string_view kCheckpointMagic = "PINOCHLE-CHECKPOINT";
constexpr int kCheckpointVersion = 1;
constexpr int kDealsPerStep = Trainer::kShards * Trainer::kDealsPerShard;
constexpr std::size_t kPlayoffsKept = 400'000;
constexpr std::uint64_t kMeasuringStream = UINT64_MAX;

// Both fall in a straight line over the plan.
constexpr float kFirstRate = 2.2e-3F;
constexpr float kLastRate = 2e-5F;
constexpr float kFirstTemperature = 3.0F;
constexpr float kLastTemperature = 0.4F;
// Trained weights need a gentler start, and only join the schedule here.
constexpr float kWarmStart = 0.7F;

std::string describe_plan(const TrainingPlan& plan) {
  const std::string opponent = plan.frozen_greedy ? "greedy" : "itself";
  return "rules " + plan.rules.spec() + ", seed " + std::to_string(plan.seed) + ", " +
         std::to_string(plan.deals) + " deals, against " +
         (plan.frozen_policy ? plan.frozen_policy->checksum : opponent) + ", from " +
         (plan.start ? plan.start->checksum : "nothing");
}

}  // namespace

struct Trainer::Parts {
  explicit Parts(const TrainingPlan& planned)
      : plan(planned),
        weights(planned.start ? planned.start->small_for(planned.rules) : Weights(planned.rules)) {
    weights.rules = plan.rules;
    weights.deals = 0;
    weights.taught.clear();
    Rng rng(plan.seed);
    if (!plan.start) {
      for (Network* network : weights.networks()) network->randomise(rng);
    }
    for (int shard = 0; shard < kShards; ++shard) shards.emplace_back(plan, weights);
  }

  void step(int threads, const Poll& poll) {
    const std::uint64_t number = weights.deals / kDealsPerStep;
    const float done = std::min(static_cast<float>(weights.deals) / static_cast<float>(plan.deals), 1.0F);
    const float progress = plan.start ? std::lerp(kWarmStart, 1.0F, done) : done;
    run_on_threads(threads, poll, [&](int thread, const Poll& /*poll*/) {
      for (int shard = thread; shard < kShards; shard += threads) {
        shards[shard].play(derive_seed(plan.seed, number * kShards + shard),
                           std::lerp(kFirstTemperature, kLastTemperature, progress), playoffs);
      }
    });
    for (int i = 0; i < Weights::kNetworks; ++i) {
      const std::span<float> gradient = shards.front().gradient().networks()[i]->parameters();
      for (int shard = 1; shard < kShards; ++shard) {
        std::ranges::transform(gradient, shards[shard].gradient().networks()[i]->parameters(),
                               gradient.begin(), std::plus());
      }
      descend(weights.networks()[i]->parameters(), gradient, means.networks()[i]->parameters(),
              squares.networks()[i]->parameters(), std::lerp(kFirstRate, kLastRate, progress), number + 1);
    }
    for (const SelfPlay& shard : shards) {
      for (const SolvedPlayoff& playoff : shard.solved()) keep(playoff);
    }
    weights.deals += kDealsPerStep;
  }

  void keep(const SolvedPlayoff& playoff) {
    if (playoffs.size() < kPlayoffsKept) playoffs.emplace_back();
    playoffs[playoffs_seen++ % kPlayoffsKept] = playoff;
  }

  TrainingPlan plan;
  Weights weights;
  Weights means{plan.rules};
  Weights squares{plan.rules};
  std::vector<SolvedPlayoff> playoffs;  // the latest, in a ring
  std::uint64_t playoffs_seen = 0;
  std::deque<SelfPlay> shards;
};

Trainer::Trainer(const TrainingPlan& plan) : parts_(std::make_unique<Parts>(plan)) {}
Trainer::~Trainer() = default;

const Weights& Trainer::weights() const { return parts_->weights; }

void Trainer::train_until(std::uint64_t deals, int threads, const Poll& poll) {
  while (parts_->weights.deals < deals) {
    if (poll) poll();
    parts_->step(std::min(threads, kShards), nullptr);
  }
}

std::vector<double> Trainer::measure(int pairs, const Poll& poll) const {
  const Rules rules = without_target(parts_->plan.rules);
  SmallEvaluator learner(parts_->weights);
  FrozenOpponent opponent(parts_->plan, rules);
  Solver solver(rules);
  Rng decks(derive_seed(parts_->plan.seed, kMeasuringStream));
  std::vector<double> margins;
  for (int pair = 0; pair < pairs; ++pair) {
    if (poll) poll();
    const State dealt = State::dealt(shuffled_deck(decks.next()), rules);
    float margin = 0;
    for (const int seat : {0, 1}) {
      TracedState world{dealt, {}, {}};
      const State& state = world.state;
      while (!state.table.in_playoff()) {
        world.apply(state.player() == seat ? likeliest(logits_at(learner, world.moment()), state.legal(rules))
                                           : opponent.act(world.moment()),
                    rules);
      }
      margin +=
          reward_for(seat, static_cast<float>(margin_so_far(solved_table(solver, state, rules), rules)));
    }
    margins.push_back(margin / 2);
  }
  return margins;
}

std::string Trainer::checkpoint() const {
  ByteWriter writer(kCheckpointMagic, kCheckpointVersion);
  writer.text(describe_plan(parts_->plan));
  writer.number(parts_->weights.deals);
  for (const Weights* set : {&parts_->weights, &parts_->means, &parts_->squares}) {
    for (const Network* network : set->networks()) writer.floats(network->parameters());
  }
  writer.number(parts_->playoffs_seen);
  for (const SolvedPlayoff& playoff : parts_->playoffs) {
    for (const Faces faces :
         {playoff.leader.first(), playoff.leader.second(), playoff.other.first(), playoff.other.second()}) {
      writer.number(faces, 3);
    }
    writer.number(static_cast<int>(playoff.trump), 1);
    writer.number(static_cast<std::uint16_t>(playoff.margin), 2);
  }
  return writer.finish();
}

void Trainer::resume(std::string_view checkpoint) {
  ByteReader reader(checkpoint, kCheckpointMagic, kCheckpointVersion, "training checkpoint");
  if (const std::string_view plan = reader.text(); plan != describe_plan(parts_->plan)) {
    throw std::invalid_argument("it belongs to another run (" + in_quotes(plan, 400) + ")");
  }
  auto parts = std::make_unique<Parts>(parts_->plan);
  parts->weights.deals = reader.number();
  for (Weights* set : {&parts->weights, &parts->means, &parts->squares}) {
    for (Network* network : set->networks()) reader.floats(network->parameters());
  }
  for (const Network* network : parts->squares.networks()) {
    if (std::ranges::min(network->parameters()) < 0)
      throw std::invalid_argument("it holds a number that no network can use");
  }
  parts->playoffs_seen = reader.number();
  parts->playoffs.resize(std::min<std::uint64_t>(parts->playoffs_seen, kPlayoffsKept));
  for (SolvedPlayoff& playoff : parts->playoffs) {
    for (Cards* hand : {&playoff.leader, &playoff.other}) {
      const auto first = static_cast<Faces>(reader.number(3));
      *hand = Cards(first, static_cast<Faces>(reader.number(3)));
    }
    if (playoff.leader.size() != kHandSize || playoff.other.size() != kHandSize ||
        (playoff.leader.stacked() + playoff.other.stacked()).size() != 2 * kHandSize) {
      throw std::invalid_argument("it holds a playoff that cannot occur");
    }
    playoff.trump = static_cast<Suit>(reader.number(1) % kSuits);
    playoff.margin = static_cast<std::int16_t>(reader.number(2));
  }
  reader.finish();
  parts_ = std::move(parts);
}

}  // namespace pinochle
