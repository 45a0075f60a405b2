// Worlds from particles, for a search with a budget.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "belief/belief.hpp"
#include "belief/particles.hpp"
#include "common/carried.hpp"
#include "common/team.hpp"
#include "pinochle/search/budget.hpp"

namespace pinochle {

using CarriedParticles = Carried<std::shared_ptr<const std::vector<Particles::Sample>>>;

// What a player has to guess from. `position` is the view's, with the scores that the search counts.
struct Evidence {
  const View& view;
  const Position& position;
  Evaluator* evaluator;  // needed only to infer
  const Poll& poll;
  Opponent* opponent =
      nullptr;  // unless known, they are taken to follow the evaluator's policy, more or less
  CarriedParticles* carried = nullptr;
  // Threads to share the particles, which changes nothing but the time. Each needs an evaluator.
  Team* team = nullptr;
  std::span<const std::shared_ptr<Evaluator>> evaluators = {};
};

// The budget of the search that the worlds are for. Zero means no limit.
struct Effort {
  int iterations = 1500;  // unless it is known, one that lets the particles settle
  double ms = 0;

  // Iterations count by the time that they usually take.
  double in_ms() const;
};

// Where time is the only limit, the particles go on from those that were carried from the last move.
class ParticleSource {
 public:
  // Where the worlds are themselves the answer: many particles, and time for all to settle.
  static constexpr int kThoroughCount = 100;
  static constexpr Effort kThoroughEffort = {.iterations = 10'000};

  ParticleSource(const Evidence& evidence, int count, Effort effort, Rng& rng);
  ParticleSource(const ParticleSource&) = delete;
  ParticleSource& operator=(const ParticleSource&) = delete;
  ~ParticleSource();

  // The particles take turns. Close worlds are not independent.
  State operator()(Rng& rng);
  // An estimate of each world's chance, given all the worlds that there are. Each world gets a past.
  std::vector<double> chances(std::span<World> worlds, Rng& rng);

 private:
  // One thread's particles.
  struct Part {
    Part(const Evidence& evidence, Evaluator& evaluator);

    PolicyOpponent stranger;
    Particles particles;
    std::vector<Particles::Sample> samples;  // to be carried
    int stirs = 0;
  };
  using AfterEach = std::function<void(int part, const Particles&)>;

  void stir_for(double share, const AfterEach& after_each = nullptr);
  void stir(int times, const AfterEach& after_each = nullptr);
  // Its part's particles, and its number among them.
  std::pair<const Particles&, int> locate(int particle) const;

  const View& view_;
  Team alone_;
  Team& team_;
  Effort effort_;
  CarriedParticles* carried_;  // null under an iteration budget
  Belief belief_;
  double guesses_per_world_;
  double owed_ = 0;
  std::vector<std::unique_ptr<Part>> parts_;
  int count_;
  int next_ = 0;
};

}  // namespace pinochle
