#include "pinochle/learn/inference.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "pinochle/deal.hpp"
#include "pinochle/learn/evaluator.hpp"

namespace pinochle {
namespace {

constexpr int kStories = 32;
constexpr int kSettlingSteps = 32;
constexpr int kStepsPerWorld = 12;
constexpr int kWorldsPerListing = 8 * kStories;
constexpr float kImpossible = -std::numeric_limits<float>::infinity();
// Each is as likely as the others before the opponent has acted.
constexpr std::array kWhims = {0.02F, 0.1F, 0.3F, 0.6F, 0.9F, 1.0F};

float with_whim(float chance, Actions legal, float whim) {
  return std::lerp(chance, 1 / static_cast<float>(count_bits(legal)), whim);
}

}  // namespace

Inference::Inference(const Weights& weights, const View& view, int recall, Rng& rng, Poll poll)
    : weights_(weights),
      poll_(std::move(poll)),
      rules_(view.rules),
      sampler_(view.position),
      unseen_(view.position.unseen()) {
  // Any deal that fits the view shows what was public at each moment.
  const Position& now = view.position;
  State state = State::dealt(view.sample(0).deck(), rules_, now.table.dealer, view.start_scores);
  History past;
  std::vector<Step> all;
  for (const Event& event : view.history) {
    const int trick = state.table.trick;
    if (trick > 0 && trick + recall == now.table.trick && event.player == now.seat && is_play(event.action)) {
      clues_.emplace(state.position(now.seat), past);
      first_hand_ = state.hands[now.seat ^ 1].concealed().size();
      steps_.clear();
    }
    all.push_back(
        {event, !is_play(event.action) && event.action != Action::kExchange, state.position(now.seat ^ 1)});
    steps_.push_back(all.back());
    past.add(event);
    state.apply(event.action, rules_);
  }
  secrets_ = first_hand_ + static_cast<int>(std::ranges::count_if(steps_, &Step::draws));
  cards_ = secrets_ + now.face_down_stock();

  Belief belief(weights, now, view.history);
  std::vector<Cards> hands(kStories);
  for (Cards& hand : hands) hand = belief(rng).hands[sampler_.opponent()].concealed();
  estimate_whim(all, hands, rng);
  for (const Cards hand : hands) chains_.push_back(tell_backward(hand, steps_, rng));
  judge(chains_);
  for (int i = 0; i < kSettlingSteps; ++i) step(rng);
}

// Any concealed card may be the one last drawn.
Inference::Story Inference::tell_backward(Cards concealed, std::span<const Step> steps, Rng& rng) const {
  Story story{{}, concealed};
  std::vector<Card> draws;
  Cards hand = concealed;
  for (std::size_t left = steps.size(); left > 0; --left) {
    const Step& step = steps[left - 1];
    if (step.draws) hand.remove(draws.emplace_back(rng.pick(hand.bits()) % 32));
    if (step.event.player == sampler_.opponent()) hand = hand + step.event.revealed;
  }
  auto* next = story.cards.data();
  hand.for_each([&next](Card card) { *next++ = card; });
  next = std::reverse_copy(draws.begin(), draws.end(), next);
  (unseen_ - concealed).for_each([&next](Card card) { *next++ = card; });
  return story;
}

// Plays the story through, and queues each choice that it gave the opponent. Returns false, having queued
// nothing, if they would have shown a card before they had it.
bool Inference::ask(std::size_t index, Story& story, std::span<const Step> steps) {
  const int first_hand = steps.size() == steps_.size() ? first_hand_ : kHandSize;
  for (const bool queues : {false, true}) {
    const Card* next = story.cards.data();
    Cards hand;
    while (hand.size() < first_hand) hand.add(*next++);
    if (queues && clues_) clues_->describe(hand, hands_.add());
    for (const Step& step : steps) {
      if (step.event.player == sampler_.opponent()) {
        if (!step.event.revealed.without(hand).empty()) return false;
        if (queues) {
          Position position = step.before;
          position.own.held = position.own.face_up + hand;
          if (const Actions legal = position.legal(rules_); count_bits(legal) > 1) {
            describe(position, actions_.add());
            questions_.push_back({index, &step, legal});
          }
        }
        hand = hand - step.event.revealed;
      }
      if (step.draws) hand.add(*next++);
    }
    story.concealed = hand;
  }
  return true;
}

float Inference::chance_in(int question) {
  const auto [story, step, legal] = questions_[question];
  return softmax(actions_.outputs(question), legal, step->before.table.trump)[id_of(step->event.action)];
}

// Each card played is judged on its own, by its mean chance over hands that could have played it.
void Inference::estimate_whim(std::span<const Step> steps, std::span<const Cards> hands, Rng& rng) {
  for (const Cards hand : hands) {
    Story story = tell_backward(hand, steps, rng);
    ask(0, story, steps);
  }
  weights_.policy.forward(actions_);
  std::vector<std::array<float, kWhims.size()>> means(steps.size());
  for (int i = 0; i < actions_.size(); ++i) {
    const float chance = chance_in(i);
    for (std::size_t w = 0; w < kWhims.size(); ++w) {
      means[questions_[i].step - steps.data()][w] +=
          with_whim(chance, questions_[i].legal, kWhims[w]) / kStories;
    }
  }
  double total = 0;
  double sum = 0;
  for (std::size_t w = 0; w < kWhims.size(); ++w) {
    double evidence = 1;
    for (std::size_t i = 0; i < steps.size(); ++i)
      evidence *= is_play(steps[i].event.action) && means[i][w] > 0 ? means[i][w] : 1;
    total += evidence;
    sum += evidence * kWhims[w];
  }
  whim_ = static_cast<float>(sum / total);
}

void Inference::judge(std::vector<Story>& stories) {
  actions_.clear();
  hands_.clear();
  questions_.clear();
  for (std::size_t i = 0; i < stories.size(); ++i) {
    if (stories[i].log_odds != kImpossible)
      stories[i].log_odds = ask(i, stories[i], steps_) ? 0 : kImpossible;
  }
  weights_.belief.forward(hands_);
  weights_.policy.forward(actions_);
  int judged = 0;
  for (Story& story : stories) {
    if (clues_ && story.log_odds != kImpossible) story.log_odds = trust() * hands_.outputs(judged++)[0];
  }
  for (int i = 0; i < actions_.size(); ++i) {
    stories[questions_[i].story].log_odds += std::log(with_whim(chance_in(i), questions_[i].legal, whim_));
  }
}

// Swaps one of the opponent's cards with any other, so a swap is as likely one way as the other.
void Inference::step(Rng& rng) {
  if (poll_) poll_();
  if (secrets_ == 0) return;
  proposals_ = chains_;
  for (Story& story : proposals_) {
    const int own = rng.below(secrets_);
    const int other = own < first_hand_ ? first_hand_ + rng.below(cards_ - first_hand_) : rng.below(cards_);
    if (story.cards[own] == story.cards[other]) story.log_odds = kImpossible;  // not worth judging
    std::swap(story.cards[own], story.cards[other]);
  }
  judge(proposals_);
  for (int i = 0; i < kStories; ++i) {
    if (rng.fraction() < std::exp(std::min(proposals_[i].log_odds - chains_[i].log_odds, 0.0F)))
      chains_[i] = proposals_[i];
  }
}

State Inference::operator()(Rng& rng) {
  if (rng.fraction() < Belief::kFloor) return sampler_(rng);
  const Cards concealed = chains_[next_++ % kStories].concealed;
  for (int i = 0; next_ % kStories == 0 && i < kStepsPerWorld; ++i) step(rng);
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
  for (int round = 0; round < kWorldsPerListing / kStories; ++round) {
    for (const Story& story : chains_) {
      double alike = 0;
      for (const World& world : worlds) alike += hand_in(world) == story.concealed ? world.weight : 0;
      for (std::size_t i = 0; i < worlds.size(); ++i) {
        if (hand_in(worlds[i]) == story.concealed)
          chances[i] += (1 - Belief::kFloor) * worlds[i].weight / (alike * kWorldsPerListing);
      }
    }
    for (int i = 0; i < kStepsPerWorld; ++i) step(rng);
  }
  return chances;
}

}  // namespace pinochle
