#include "belief/particle_source.hpp"

#include <algorithm>
#include <cmath>

#include "pinochle/deal.hpp"

namespace pinochle {
namespace {

constexpr int kSwapsPerStir = 10;
constexpr int kStirsPerWorld = 3;
constexpr int kStirsPerType = 6;
// Shares of the budget.
constexpr double kSettlingAfresh = 0.25;
constexpr double kSettlingAgain = 0.05;
constexpr double kWeighingList = 0.3;
// About what an iteration's time buys.
constexpr double kSwapsPerIteration = 15;
constexpr double kParticlesPerMs = 2.5;
constexpr double kCandidatesPerMs = 40;
constexpr double kFewestCandidates = 32;
constexpr double kMostCandidates = 20'000;
constexpr std::size_t kMostSamples = 4096;
constexpr float kNoisy = 0.1F;
// No listed world is ruled out by a count that is too short to have met it.
constexpr double kEvenShare = 0.01;

// A short search has no time for enough particles' worlds, and gets this share from the belief network.
double guessed_share(Effort effort) {
  constexpr double kMsForNone = 16;
  return std::clamp(1 - effort.in_ms() / kMsForNone, 0.0, 0.9);
}

// The belief network's guesses shorten the particles' way.
std::vector<Deck> guessed_decks(const Evidence& evidence, Belief& belief, int count, Rng& rng) {
  std::vector<Deck> decks;
  for (int i = 0; i < count; ++i) {
    const std::optional<Deck> deck = evidence.view.deck_behind(belief(rng), rng);
    decks.push_back(deck ? *deck : evidence.view.sample(rng.next()).deck());
  }
  return decks;
}

}  // namespace

double Effort::in_ms() const {
  constexpr double kIterationsPerMs = 30;
  const double by_iterations = iterations / kIterationsPerMs;
  return iterations == 0 || ms == 0 ? by_iterations + ms : std::min(by_iterations, ms);
}

ParticleSource::Part::Part(const Evidence& evidence, Evaluator& evaluator)
    : stranger(evidence.view.position.seat ^ 1, PolicyOpponent::any_type(), evaluator),
      particles(evidence.view, evidence.opponent != nullptr ? *evidence.opponent : stranger) {}

ParticleSource::ParticleSource(const Evidence& evidence, int count, Effort effort, Rng& rng)
    : view_(evidence.view),
      alone_(1, evidence.poll),
      team_(evidence.team != nullptr ? *evidence.team : alone_),
      effort_(effort),
      carried_(effort.iterations == 0 && evidence.opponent == nullptr ? evidence.carried : nullptr),
      belief_(*evidence.evaluator, evidence.position, Trail(view_.history)),
      guesses_per_world_(guessed_share(effort)),
      // Starting a particle takes a twentieth of a millisecond, whatever the clock says.
      count_(effort.ms > 0 ? std::min(count, static_cast<int>(std::min(1 + kParticlesPerMs * effort.ms, 1e6)))
                           : count) {
  const int parts = std::min(team_.size(), count_);
  for (int part = 0; part < parts; ++part)
    parts_.push_back(
        std::make_unique<Part>(evidence, part == 0 ? *evidence.evaluator : *evidence.evaluators[part]));
  std::vector<Deck> decks;
  if (const auto earlier = carried_ != nullptr ? carried_->recall(view_) : std::nullopt) {
    const auto& [then, samples] = *earlier;
    const double candidates = std::clamp(kCandidatesPerMs * effort.ms, kFewestCandidates, kMostCandidates);
    decks = parts_[0]->particles.follow_on(*samples, then.history.size(), static_cast<int>(candidates),
                                           count_, rng);
  }
  const bool afresh = decks.empty();
  if (afresh) decks = guessed_decks(evidence, belief_, count_, rng);
  for (int part = 0; part < parts; ++part) {
    const int first = count_ * part / parts;
    parts_[part]->particles.start(std::span(decks).subspan(first, count_ * (part + 1) / parts - first), rng);
  }
  stir_for(afresh ? kSettlingAfresh : kSettlingAgain);
  // The first ones had not settled.
  for (const std::unique_ptr<Part>& part : parts_) {
    part->samples.clear();
    for (int i = 0; i < part->particles.size(); ++i) part->samples.push_back(part->particles.sample(i));
  }
}

ParticleSource::~ParticleSource() {
  if (carried_ == nullptr) return;
  auto samples = std::make_shared<std::vector<Particles::Sample>>();
  for (const std::unique_ptr<Part>& part : parts_)
    samples->insert(samples->end(), part->samples.begin(), part->samples.end());
  carried_->keep(view_, std::move(samples));
}

void ParticleSource::stir(int times, const AfterEach& after_each) {
  team_.run([&](int thread) {
    if (thread >= std::ssize(parts_)) return;
    auto& [stranger, particles, samples, stirs] = *parts_[thread];
    for (int time = 0; time < times; ++time) {
      if (const Poll& poll = team_.poll(thread)) poll();
      particles.stir(kSwapsPerStir);
      if (++stirs % kStirsPerType == 0 && particles.types() > 1) particles.reconsider();
      Rng rng(stirs);
      for (int i = 0; i < particles.size() && carried_ != nullptr; ++i)
        (samples.size() < kMostSamples ? samples.emplace_back() : samples[rng.below(kMostSamples)]) =
            particles.sample(i);
      if (after_each) after_each(thread, particles);
    }
  });
}

// At least once.
void ParticleSource::stir_for(double share, const AfterEach& after_each) {
  constexpr double kMostStirs = 1000;  // by when they have long settled
  constexpr int kStirsTogether = 24;   // so that the threads seldom wait for each other
  const double stirs = share * effort_.iterations * kSwapsPerIteration / (kSwapsPerStir * count_);
  const Budget budget{
      static_cast<int>(std::ceil(std::min(effort_.iterations > 0 ? stirs : kMostStirs, kMostStirs))),
      share * effort_.ms};
  Timer timer(budget);
  for (int done = 0, times = 0; (times = timer.allows(done, timer.affords(done, kStirsTogether))) > 0;
       done += times)
    stir(times, after_each);
}

std::pair<const Particles&, int> ParticleSource::locate(int particle) const {
  auto part = parts_.begin();
  for (; particle >= (*part)->particles.size(); ++part) particle -= (*part)->particles.size();
  return {(*part)->particles, particle};
}

State ParticleSource::operator()(Rng& rng) {
  // Of their type a few particles tell enough, and the belief network knows only one.
  owed_ += guesses_per_world_;
  if (owed_ >= 1) {
    owed_ -= 1;
    const auto [particles, any] = locate(rng.below(count_));
    const bool is_noisy = particles.type(any).noise > kNoisy;
    State world = is_noisy ? Sampler(view_.position)(rng) : belief_(rng);
    if (const std::optional<Deck> deck = view_.deck_behind(world, rng)) {
      show_past(*deck, world);
      return world;
    }
  }
  if (next_ == count_) {
    next_ = 0;
    stir(kStirsPerWorld);
  }
  const auto [particles, particle] = locate(next_++);
  return particles.world(particle, rng);
}

std::vector<double> ParticleSource::chances(std::span<World> worlds, Rng& rng) {
  const auto hand_in = [this](const World& world) {
    return world.state.hands[view_.position.seat ^ 1].concealed();
  };
  std::vector by_part(parts_.size(), std::vector<int>(worlds.size()));
  stir_for(kWeighingList, [&](int part, const Particles& particles) {
    for (int particle = 0; particle < particles.size(); ++particle) {
      for (std::size_t i = 0; i < worlds.size(); ++i)
        by_part[part][i] += hand_in(worlds[i]) == particles.concealed(particle) ? 1 : 0;
    }
  });
  std::vector<double> counts(worlds.size());
  for (const std::vector<int>& some : by_part)
    std::ranges::transform(counts, some, counts.begin(), std::plus());
  double deals = 0;
  double total = 0;
  for (std::size_t i = 0; i < worlds.size(); ++i) {
    // Worlds that differ in the stock's order alone share a hand's count, and are equally likely.
    total += counts[i] /= static_cast<double>(std::ranges::count(worlds, hand_in(worlds[i]), hand_in));
    deals += worlds[i].weight;
  }
  for (std::size_t i = 0; i < worlds.size(); ++i) {
    counts[i] = std::lerp(counts[i] / total, worlds[i].weight / deals, kEvenShare);
    const std::optional<Deck> deck = view_.deck_behind(worlds[i].state, rng);
    if (deck) show_past(*deck, worlds[i].state);
    if (!deck) counts[i] = 0;
  }
  return counts;
}

}  // namespace pinochle
