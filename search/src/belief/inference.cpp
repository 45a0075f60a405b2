#include "belief/inference.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "networks/choice.hpp"
#include "pinochle/deal.hpp"

namespace pinochle {
namespace {

constexpr int kParticles = 32;
constexpr int kSettlingSteps = 32;
constexpr int kStepsPerWorld = 12;
constexpr int kWorldsPerListing = 8 * kParticles;
constexpr float kImpossible = -std::numeric_limits<float>::infinity();
// Each is as likely as the others before the opponent has acted.
constexpr std::array kNoiseRates = {0.02F, 0.1F, 0.3F, 0.6F, 0.9F, 1.0F};

float with_noise(float chance, Actions legal, float noise_rate) {
  return std::lerp(chance, 1 / static_cast<float>(count_bits(legal)), noise_rate);
}

}  // namespace

Inference::Inference(Evaluator& evaluator, const View& view, int recall, Rng& rng, Poll poll)
    : evaluator_(evaluator),
      poll_(std::move(poll)),
      rules_(view.rules),
      sampler_(view.position),
      unseen_(view.position.unseen()) {
  // Any deal that fits the view shows what was public at each moment.
  const Position& now = view.position;
  State state = State::dealt(view.sample(0).deck(), rules_, now.table.dealer, view.start_scores);
  Trail past;
  std::vector<Step> all;
  for (const Event& event : view.history) {
    const int trick = state.table.trick;
    if (trick > 0 && trick + recall == now.table.trick && event.player == now.seat && is_play(event.action)) {
      origin_ = state.position(now.seat);
      first_hand_ = state.hands[now.seat ^ 1].concealed().size();
      steps_.clear();
    }
    all.push_back({event, rules_.leads_to_draw(event.action), state.position(now.seat ^ 1), past});
    steps_.push_back(all.back());
    past.add(event.player, event.action);
    state.apply(event.action, rules_);
  }
  secrets_ = first_hand_ + static_cast<int>(std::ranges::count_if(steps_, &Step::draws));
  cards_ = secrets_ + now.face_down_stock();

  Belief belief(evaluator, now, past);
  std::vector<Cards> hands(kParticles);
  for (Cards& hand : hands) hand = belief(rng).hands[sampler_.opponent()].concealed();
  estimate_noise_rate(all, hands, rng);
  for (const Cards hand : hands) chains_.push_back(trace_back(hand, steps_, rng));
  judge(chains_);
  for (int i = 0; i < kSettlingSteps; ++i) step(rng);
}

// Any concealed card may be the one last drawn.
Inference::Particle Inference::trace_back(Cards concealed, std::span<const Step> steps, Rng& rng) const {
  Particle particle{{}, concealed};
  std::vector<Card> draws;
  Cards hand = concealed;
  for (std::size_t left = steps.size(); left > 0; --left) {
    const Step& step = steps[left - 1];
    if (step.draws) hand.remove(draws.emplace_back(rng.pick(hand.bits()) % 32));
    if (step.event.player == sampler_.opponent()) hand = hand + step.event.revealed;
  }
  auto* next = particle.cards.data();
  hand.for_each([&next](Card card) { *next++ = card; });
  next = std::reverse_copy(draws.begin(), draws.end(), next);
  (unseen_ - concealed).for_each([&next](Card card) { *next++ = card; });
  return particle;
}

// Plays the particle through, and queues each choice that it gave the opponent. Returns false, having queued
// nothing, if they would have shown a card before they had it.
bool Inference::ask(std::size_t index, Particle& particle, std::span<const Step> steps) {
  const int first_hand = steps.size() == steps_.size() ? first_hand_ : kHandSize;
  for (const bool queues : {false, true}) {
    const Card* next = particle.cards.data();
    Cards hand;
    while (hand.size() < first_hand) hand.add(*next++);
    if (queues) first_hands_.push_back(hand);
    for (const Step& step : steps) {
      if (step.event.player == sampler_.opponent()) {
        if (!step.event.revealed.without(hand).empty()) return false;
        if (queues) {
          Position position = step.before;
          position.own.held = position.own.face_up + hand;
          if (const Actions legal = position.legal(rules_); count_bits(legal) > 1) {
            moments_.push_back({position, &step.trail});
            questions_.push_back({index, &step, legal});
          }
        }
        hand = hand - step.event.revealed;
      }
      if (step.draws) hand.add(*next++);
    }
    particle.concealed = hand;
  }
  return true;
}

void Inference::answer_questions() {
  if (logits_.size() < moments_.size()) logits_.resize(moments_.size());
  if (!moments_.empty()) evaluator_.policy(moments_, std::span(logits_).first(moments_.size()));
}

// The policy's chance of what the opponent did there.
float Inference::chance_in(int question) {
  return softmax(logits_[question],
                 questions_[question].legal)[id_of(questions_[question].step->event.action)];
}

// Each card played is judged on its own, by its mean chance over hands that could have played it.
void Inference::estimate_noise_rate(std::span<const Step> steps, std::span<const Cards> hands, Rng& rng) {
  for (const Cards hand : hands) {
    Particle particle = trace_back(hand, steps, rng);
    ask(0, particle, steps);
  }
  answer_questions();
  std::vector<std::array<float, kNoiseRates.size()>> means(steps.size());
  for (int i = 0; i < std::ssize(questions_); ++i) {
    const float chance = chance_in(i);
    for (std::size_t w = 0; w < kNoiseRates.size(); ++w) {
      means[questions_[i].step - steps.data()][w] +=
          with_noise(chance, questions_[i].legal, kNoiseRates[w]) / kParticles;
    }
  }
  // The rate's mean, given how well each candidate explains the cards.
  double total = 0;
  double sum = 0;
  for (std::size_t w = 0; w < kNoiseRates.size(); ++w) {
    double evidence = 1;
    for (std::size_t i = 0; i < steps.size(); ++i)
      evidence *= is_play(steps[i].event.action) && means[i][w] > 0 ? means[i][w] : 1;
    total += evidence;
    sum += evidence * kNoiseRates[w];
  }
  noise_rate_ = static_cast<float>(sum / total);
}

// Gives each particle its log odds: the belief in its first hand, and the chance of each action since.
void Inference::judge(std::vector<Particle>& particles) {
  moments_.clear();
  first_hands_.clear();
  questions_.clear();
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if (particles[i].log_odds != kImpossible)
      particles[i].log_odds = ask(i, particles[i], steps_) ? 0 : kImpossible;
  }
  log_odds_.resize(first_hands_.size());
  if (origin_ && !first_hands_.empty())
    evaluator_.belief({*origin_, &steps_.front().trail}, first_hands_, log_odds_);
  answer_questions();
  int judged = 0;
  for (Particle& particle : particles) {
    if (origin_ && particle.log_odds != kImpossible) particle.log_odds = trust() * log_odds_[judged++];
  }
  for (int i = 0; i < std::ssize(questions_); ++i) {
    particles[questions_[i].particle].log_odds +=
        std::log(with_noise(chance_in(i), questions_[i].legal, noise_rate_));
  }
}

// Swaps one of the opponent's cards with any other, so a swap is as likely one way as the other.
void Inference::step(Rng& rng) {
  if (poll_) poll_();
  if (secrets_ == 0) return;
  proposals_ = chains_;
  for (Particle& particle : proposals_) {
    const int own = rng.below(secrets_);
    const int other = own < first_hand_ ? first_hand_ + rng.below(cards_ - first_hand_) : rng.below(cards_);
    if (particle.cards[own] == particle.cards[other]) particle.log_odds = kImpossible;  // not worth judging
    std::swap(particle.cards[own], particle.cards[other]);
  }
  judge(proposals_);
  for (int i = 0; i < kParticles; ++i) {
    if (rng.fraction() < std::exp(std::min(proposals_[i].log_odds - chains_[i].log_odds, 0.0F)))
      chains_[i] = proposals_[i];
  }
}

State Inference::operator()(Rng& rng) {
  if (rng.fraction() < Belief::kFloor) return sampler_(rng);
  const Cards concealed = chains_[next_++ % kParticles].concealed;
  for (int i = 0; next_ % kParticles == 0 && i < kStepsPerWorld; ++i) step(rng);
  return sampler_.with(concealed, rng);
}

std::vector<double> Inference::chances(std::span<const World> worlds, Rng& rng) {
  double deals = 0;
  for (const World& world : worlds) deals += world.weight;
  // Worlds that differ in the stock's order alone share a hand's count.
  const auto hand_in = [this](const World& world) {
    return world.state.hands[sampler_.opponent()].concealed();
  };
  std::vector<double> chances;
  for (const World& world : worlds) chances.push_back(Belief::kFloor * world.weight / deals);
  for (int round = 0; round < kWorldsPerListing / kParticles; ++round) {
    for (const Particle& particle : chains_) {
      double alike = 0;
      for (const World& world : worlds) alike += hand_in(world) == particle.concealed ? world.weight : 0;
      for (std::size_t i = 0; i < worlds.size(); ++i) {
        if (hand_in(worlds[i]) == particle.concealed)
          chances[i] += (1 - Belief::kFloor) * worlds[i].weight / (alike * kWorldsPerListing);
      }
    }
    for (int i = 0; i < kStepsPerWorld; ++i) step(rng);
  }
  return chances;
}

}  // namespace pinochle
