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

ParticleSource::ParticleSource(const Evidence& evidence, int count, Effort effort, Rng& rng)
    : view_(evidence.view),
      poll_(evidence.poll),
      effort_(effort),
      carried_(effort.iterations == 0 && evidence.opponent == nullptr ? evidence.carried : nullptr),
      belief_(*evidence.evaluator, evidence.position, Trail(view_.history)),
      guesses_per_world_(guessed_share(effort)),
      stranger_(view_.position.seat ^ 1, PolicyOpponent::any_type(), *evidence.evaluator),
      particles_(view_, evidence.opponent != nullptr ? *evidence.opponent : stranger_) {
  // Starting a particle takes a twentieth of a millisecond, whatever the clock says.
  if (effort.ms > 0)
    count = std::min(count, static_cast<int>(std::min(1 + kParticlesPerMs * effort.ms, 1e6)));
  std::vector<Deck> decks;
  if (const auto earlier = carried_ != nullptr ? carried_->recall(view_) : std::nullopt) {
    const auto& [then, samples] = *earlier;
    const double candidates = std::clamp(kCandidatesPerMs * effort.ms, kFewestCandidates, kMostCandidates);
    decks = particles_.follow_on(*samples, then.history.size(), static_cast<int>(candidates), count, rng);
  }
  const bool afresh = decks.empty();
  particles_.start(afresh ? guessed_decks(evidence, belief_, count, rng) : decks, rng);
  stir_for(afresh ? kSettlingAfresh : kSettlingAgain, rng);
  // The first ones had not settled.
  samples_.erase(samples_.begin(), samples_.end() - std::min<std::ptrdiff_t>(std::ssize(samples_), count));
}

ParticleSource::~ParticleSource() {
  if (carried_ != nullptr && !samples_.empty())
    carried_->keep(view_, std::make_shared<const std::vector<Particles::Sample>>(std::move(samples_)));
}

void ParticleSource::stir(Rng& rng) {
  if (poll_) poll_();
  particles_.stir(kSwapsPerStir, rng);
  if (++stirs_ % kStirsPerType == 0 && particles_.types() > 1) particles_.reconsider(rng);
  for (int i = 0; i < particles_.size() && carried_ != nullptr; ++i) {
    Particles::Sample& kept =
        samples_.size() < kMostSamples ? samples_.emplace_back() : samples_[rng.below(kMostSamples)];
    kept = particles_.sample(i);
  }
}

// At least once.
void ParticleSource::stir_for(double share, Rng& rng, const std::function<void()>& after_each) {
  constexpr double kMostStirs = 1000;  // by when they have long settled
  const double stirs = share * effort_.iterations * kSwapsPerIteration / (kSwapsPerStir * particles_.size());
  const Budget budget{
      static_cast<int>(std::ceil(std::min(effort_.iterations > 0 ? stirs : kMostStirs, kMostStirs))),
      share * effort_.ms};
  Timer timer(budget);
  for (int done = 0; timer.allows(done) > 0; ++done) {
    stir(rng);
    if (after_each) after_each();
  }
}

State ParticleSource::operator()(Rng& rng) {
  // Of their type a few particles tell enough, and the belief network knows only one.
  owed_ += guesses_per_world_;
  if (owed_ >= 1) {
    owed_ -= 1;
    const bool is_noisy = particles_.type(rng.below(particles_.size())).noise > kNoisy;
    State world = is_noisy ? Sampler(view_.position)(rng) : belief_(rng);
    if (const std::optional<Deck> deck = view_.deck_behind(world, rng)) {
      show_past(*deck, world);
      return world;
    }
  }
  if (next_ == particles_.size()) {
    next_ = 0;
    for (int i = 0; i < kStirsPerWorld; ++i) stir(rng);
  }
  return particles_.world(next_++, rng);
}

std::vector<double> ParticleSource::chances(std::span<World> worlds, Rng& rng) {
  const auto hand_in = [this](const World& world) {
    return world.state.hands[view_.position.seat ^ 1].concealed();
  };
  std::vector<double> counts(worlds.size());
  stir_for(kWeighingList, rng, [&] {
    for (int particle = 0; particle < particles_.size(); ++particle) {
      for (std::size_t i = 0; i < worlds.size(); ++i)
        counts[i] += hand_in(worlds[i]) == particles_.concealed(particle) ? 1 : 0;
    }
  });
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
