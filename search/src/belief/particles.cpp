#include "belief/particles.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "pinochle/deal.hpp"

namespace pinochle {
namespace {

// The other swaps change only when the opponent got their cards.
constexpr float kShareWithStock = 0.7F;
// Most decks lack a card that has turned up since, and cost next to nothing to refuse.
constexpr int kTriesPerCandidate = 30;

constexpr int place_of_slot(int slot) { return kUpcardPlace + 1 + slot; }

float exponential(Rng& rng) { return -std::log(std::max(rng.fraction(), 1e-9F)); }

}  // namespace

void show_past(const Deck& deck, State& world) {
  for (int slot = 0; slot < 2 * world.table.trick; ++slot) world.stock.set(slot, deck[place_of_slot(slot)]);
}

Particles::Particles(const View& view, Opponent& opponent)
    : view_(view), opponent_(opponent), sampler_(view.position), deck_(view.sample(0).deck()) {
  const Table& table = view.position.table;
  const int other = sampler_.opponent();
  TracedState world{State::dealt(deck_, view.rules, table.dealer, view.start_scores), {}, {}};
  for (int i = 0; i < kHandSize; ++i) places_.push_back((other == table.dealer ? kHandSize : 0) + i);
  for (const Event& event : view.history) {
    const int trick = world.state.table.trick;
    if (event.player == other) choices_.push_back({world, event, trick});
    if (view.rules.leads_to_draw(event.action))
      places_.push_back(place_of_slot(2 * trick + (event.player == other ? 0 : 1)));
    world.apply(event.action, view.rules);
  }
  secrets_ = static_cast<int>(places_.size());
  for (int slot = 2 * table.trick; slot < Stock::kUpcardSlot; ++slot) places_.push_back(place_of_slot(slot));
}

void Particles::start(std::span<const Deck> decks, Rng& rng) {
  chains_.assign(decks.size(), {});
  for (std::size_t i = 0; i < decks.size(); ++i) {
    chains_[i].past.deck = decks[i];
    chains_[i].rng = Rng(rng.next());
    retrace(chains_[i].past);
  }
  reconsider();
}

// Shuffles the stock from a slot on, but gives the player what they drew. Returns that luck's odds.
double Particles::deal_on(Deck& deck, int first_slot, Rng& rng) const {
  Cards stock;
  for (int slot = first_slot; slot < Stock::kUpcardSlot; ++slot) stock.add(deck[place_of_slot(slot)]);
  const auto hidden = std::span(places_).subspan(kHandSize + first_slot / 2);
  double odds = 1;
  for (int trick = first_slot / 2; trick < view_.position.table.trick; ++trick) {
    const Card drawn = view_.draws[trick];
    odds *= stock.count(drawn);
    stock.remove(drawn);
    deck[place_of_slot(2 * trick)] = deck[place_of_slot(2 * trick + 1)] = drawn;
  }
  for (std::size_t i = 0; i < hidden.size() && odds > 0; ++i)
    stock.remove(deck[hidden[i]] = Card(rng.pick(stock.bits()) % 32));
  return odds;
}

std::vector<Deck> Particles::follow_on(std::span<const Sample> samples, int earlier, int candidates,
                                       int count, Rng& rng) {
  const auto tricks =
      std::count_if(view_.history.begin(), view_.history.begin() + earlier,
                    [this](const Event& event) { return view_.rules.leads_to_draw(event.action); });
  std::vector<Sample> found;
  std::vector<double> odds;
  std::vector<std::pair<std::size_t, int>> asked;  // for which of those, and about which choice
  questions_.clear();
  for (int i = 0; i < kTriesPerCandidate * candidates && std::ssize(found) < candidates; ++i) {
    const Sample& sample = samples[rng.below(static_cast<int>(samples.size()))];
    Past past{.deck = sample.deck, .concealed = {}, .hands = {}, .log_chances = {}};
    const double luck = deal_on(past.deck, 2 * static_cast<int>(tricks), rng);
    if (luck == 0 || !retrace(past)) continue;
    for (int choice = 0; choice < std::ssize(choices_); ++choice) {
      if (choices_[choice].world.trail.size() >= earlier && ask(past, choice))
        asked.emplace_back(found.size(), choice);
    }
    found.push_back({past.deck, sample.type});
    odds.push_back(luck);
  }
  answer();
  for (int question = 0; const auto& [index, choice] : asked)
    odds[index] *= std::exp(log_chance(question++, choice, found[index].type));
  std::partial_sum(odds.begin(), odds.end(), odds.begin());
  std::vector<Deck> decks;
  const double offset = rng.fraction();
  for (int i = 0; i < count && !found.empty(); ++i)
    decks.push_back(
        found[std::ranges::lower_bound(odds, (i + offset) / count * odds.back()) - odds.begin()].deck);
  return decks;
}

// Works out the opponent's hands from the deck. False if they could not have done what they did.
bool Particles::retrace(Past& past) const {
  Cards hand;
  int arrived = 0;
  const auto draw_until = [&](int draws) {
    while (arrived < kHandSize + draws) hand.add(past.deck[places_[arrived++]]);
  };
  for (std::size_t i = 0; i < choices_.size(); ++i) {
    const Event& event = choices_[i].event;
    draw_until(choices_[i].draws);
    if (!event.revealed.without(hand).empty() || (hand.any() & event.denied) != 0) return false;
    past.hands[i] = hand;
    hand = hand - event.revealed;
  }
  draw_until(secrets_ - kHandSize);
  past.concealed = hand;
  return true;
}

State Particles::world(int particle, Rng& rng) const {
  const Past& past = chains_[particle].past;
  State state = sampler_.with(past.concealed, rng);
  show_past(past.deck, state);
  return state;
}

// Queues the question, unless the opponent had no choice. Only their own cards are put right in its world.
bool Particles::ask(const Past& past, int choice) {
  State& state = questions_.emplace_back(choices_[choice].world).state;
  Hand& hand = state.hands[sampler_.opponent()];
  hand.held = hand.face_up + past.hands[choice];
  for (const int place : std::span(places_).subspan(kHandSize, choices_[choice].draws))
    state.stock.set(place - place_of_slot(0), past.deck[place]);
  if (count_bits(state.legal(view_.rules)) > 1) return true;
  questions_.pop_back();
  return false;
}

void Particles::answer() {
  if (answers_.size() < questions_.size()) answers_.resize(questions_.size());
  if (!questions_.empty()) opponent_.policy(questions_, std::span(answers_).first(questions_.size()));
}

float Particles::log_chance(int question, int choice, int type) const {
  return std::log(opponent_.types()[type].chance(
      answers_[question], questions_[question].state.legal(view_.rules), choices_[choice].event.action));
}

void Particles::reconsider() {
  std::vector<int> asked;
  for (Chain& chain : chains_) {
    questions_.clear();
    asked.clear();
    for (int choice = 0; choice < std::ssize(choices_); ++choice) {
      if (ask(chain.past, choice)) asked.push_back(choice);
    }
    answer();
    // Gumbel's trick draws a type by its odds.
    float most = -std::numeric_limits<float>::infinity();
    for (int type = 0; type < std::ssize(opponent_.types()); ++type) {
      std::array<float, kMostChoices> log_chances{};
      float merit = std::log(opponent_.types()[type].odds / exponential(chain.rng));
      for (int question = 0; const int choice : asked)
        merit += log_chances[choice] = log_chance(question++, choice, type);
      if (merit <= most) continue;
      most = merit;
      chain.type = type;
      chain.past.log_chances = log_chances;
    }
  }
}

// A swap is as likely one way as the other.
void Particles::propose(Chain& chain) const {
  Rng& rng = chain.rng;
  const int draws = secrets_ - kHandSize;
  const bool with_stock = draws == 0 || rng.fraction() < kShareWithStock;
  const int one = places_[rng.below(secrets_)];
  const int other = places_[with_stock ? secrets_ + rng.below(static_cast<int>(places_.size()) - secrets_)
                                       : kHandSize + rng.below(draws)];
  Past& next = chain.proposal;
  next.deck = chain.past.deck;
  if (next.deck[one] == next.deck[other]) return;
  std::swap(next.deck[one], next.deck[other]);
  if (!retrace(next)) return;
  next.log_chances = chain.past.log_chances;
  // No log chance is above zero, so most proposals are refused before all their choices have been asked.
  chain.slack = exponential(rng);
  for (std::size_t i = 0; i < choices_.size(); ++i) {
    if (next.hands[i] == chain.past.hands[i]) continue;
    chain.slack -= chain.past.log_chances[i];
    chain.open |= 1U << i;
  }
  if (chain.open == 0) chain.past = next;
}

void Particles::settle(Chain& chain, float log_chance) {
  chain.slack += chain.proposal.log_chances[chain.choice()] = log_chance;
  chain.open = chain.slack < 0 ? 0 : chain.open ^ 1U << chain.choice();
  if (chain.open == 0 && chain.slack >= 0) chain.past = chain.proposal;
}

// A hand leaves bits 24-31 and 56-63 free.
std::uint64_t Particles::key_of(const Chain& chain) {
  return chain.proposal.hands[chain.choice()].bits() | static_cast<std::uint64_t>(chain.choice() + 1) << 24 |
         static_cast<std::uint64_t>(chain.type) << 56;
}

// Queues a question about the chain's open choice, or settles that without one.
bool Particles::needs_answer(Chain& chain) {
  const std::uint64_t key = key_of(chain);
  if (const Known& entry = known(key); entry.key == key) {
    settle(chain, entry.log_chance);
  } else if (!ask(chain.proposal, chain.choice())) {
    settle(chain, 0);
  } else {
    return true;
  }
  return false;
}

// Each round asks one question for every particle, in one batch.
void Particles::stir(int swaps) {
  for (Chain& chain : chains_) chain.swaps = swaps;
  std::vector<Chain*> waiting;
  do {
    questions_.clear();
    waiting.clear();
    for (Chain& chain : chains_) {
      while (chain.open != 0 || chain.swaps > 0) {
        if (chain.open == 0) {
          --chain.swaps;
          propose(chain);
        } else if (needs_answer(chain)) {
          waiting.push_back(&chain);
          break;
        }
      }
    }
    answer();
    for (int question = 0; Chain* chain : waiting) {
      const Known found{key_of(*chain), log_chance(question++, chain->choice(), chain->type)};
      known(found.key) = found;
      settle(*chain, found.log_chance);
    }
  } while (!waiting.empty());
}

}  // namespace pinochle
