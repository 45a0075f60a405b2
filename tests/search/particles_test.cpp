#include "belief/particles.hpp"

#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "analysis/simulated_opponent.hpp"
#include "belief/particle_source.hpp"
#include "networks/small_evaluator.hpp"
#include "support/deals.hpp"
#include "support/networks.hpp"
#include "support/pasts.hpp"

namespace pinochle::testing {
namespace {

// Likes a card the more, the longer its suit, or with the second type hardly cares.
class LongSuiter final : public Opponent {
 public:
  explicit LongSuiter(int seat) : Opponent(seat, {{1, 0.05F, 1}, {1, 0.9F, 2}}) {}

  static Logits logits_for(const State& state) {
    Logits logits{};
    for (int id = 0; id < kFaces; ++id) {
      const Cards suit = state.hands[state.player()].held & Cards::both_of(faces_of(Card(id).suit()));
      logits[id] = 1.5F * static_cast<float>(suit.size());
    }
    return logits;
  }
  void policy(std::span<const TracedState> worlds, std::span<Logits> logits) override {
    for (std::size_t i = 0; i < worlds.size(); ++i) logits[i] = logits_for(worlds[i].state);
  }
};

// The mean length of each suit among the concealed cards, and last the share of the first type.
struct Means {
  std::array<double, kSuits + 1> sums{};
  double weight = 0;

  void add(Cards concealed, int type, double by = 1) {
    for (int suit = 0; suit < kSuits; ++suit)
      sums[suit] += by * (concealed & Cards::both_of(faces_of(static_cast<Suit>(suit)))).size();
    sums[kSuits] += type == 0 ? by : 0;
    weight += by;
  }
  double farthest_from(const Means& other, std::size_t count = kSuits + 1) const {
    double most = 0;
    for (std::size_t i = 0; i < count; ++i)
      most = std::max(most, std::abs(sums[i] / weight - other.sums[i] / other.weight));
    return most;
  }
};

std::vector<Particles::Sample> samples_of(const View& view, Opponent& opponent, Rng& rng) {
  std::vector<Deck> decks(8);
  for (Deck& deck : decks) deck = view.sample(rng.next()).deck();
  Particles particles(view, opponent);
  particles.start(decks, rng);
  particles.stir(300);
  std::vector<Particles::Sample> samples;
  for (int round = 0; round < 600; ++round) {
    particles.stir(30);
    particles.reconsider();
    for (int i = 0; i < particles.size(); ++i) samples.push_back(particles.sample(i));
  }
  return samples;
}

Cards concealed_with(const Deck& deck, const Deal& real) {
  Deal deal(deck, real.rules(), real.state().table.dealer, real.start_scores());
  for (const Event& event : real.history()) deal.apply(event.action);
  REQUIRE(deal.view(real.player()) == real.view(real.player()));
  return deal.state().hands[real.player() ^ 1].concealed();
}

TEST_CASE("Particles agree with shuffling the deck and weighing what fits, afresh or from the last move's") {
  for (const Rules& rules : {Rules(), Rules::american()}) {
    Rng rng(1);
    Deal deal(shuffled_deck(rng.next()), rules);
    Deal earlier = deal;
    LongSuiter opponent(1);
    while (deal.state().table.trick < 3 || deal.player() == 1) {
      if (deal.player() == 0 && deal.state().table.trick < 3) earlier = deal;
      deal.apply(deal.state().table.phase == Phase::kMeld && deal.player() == 0
                     ? Action::kPass
                     : likeliest(LongSuiter::logits_for(deal.state()), deal.legal()));
    }
    Means exact;
    Means unread;
    for_fitting_deals(deal, 100'000, rng, [&](const Deal& fitting, const std::vector<Deal>& choices) {
      unread.add(fitting.state().hands[1].concealed(), 0);
      for (const int index : {0, 1}) {
        const OpponentType& type = opponent.types()[index];
        double odds = type.odds;
        for (const Deal& choice : choices) {
          const Chances chances = softmax(LongSuiter::logits_for(choice.state()), choice.legal());
          const float own = chances[id_of(deal.history()[choice.history().size()].action)];
          odds *= std::lerp(own, 1 / static_cast<float>(count_bits(choice.legal())), type.noise);
        }
        exact.add(fitting.state().hands[1].concealed(), index, odds);
      }
    });
    REQUIRE(unread.farthest_from(exact, kSuits) > 0.25);

    const View view = deal.view(0);
    Means afresh;
    for (const auto& [deck, type] : samples_of(view, opponent, rng))
      afresh.add(concealed_with(deck, deal), type);
    CHECK(afresh.farthest_from(exact) < 0.1);

    const std::vector<Particles::Sample> last = samples_of(earlier.view(0), opponent, rng);
    Means followed;
    for (const Deck& deck :
         Particles(view, opponent).follow_on(last, earlier.history().size(), 20'000, 3000, rng))
      followed.add(concealed_with(deck, deal), 0);
    CHECK(followed.farthest_from(exact, kSuits) < 0.12);
  }
}

TEST_CASE("A source's worlds fit the view and have a past, under any rules and budget") {
  const Weights weights = random_weights(1);
  SmallEvaluator evaluator(weights);
  const Poll poll;
  Rng rng(2);
  for (int i = 0; i < 8; ++i) {
    // With time alone, each move's particles go on from the last one's.
    const Effort effort = i % 2 == 0 ? Effort{.iterations = 1 + i * 50} : Effort{.iterations = 0, .ms = 0.2};
    CarriedParticles carried;
    for (Deal deal = random_deal(rng); !deal.is_over() && !deal.state().table.in_playoff(); step(deal, rng)) {
      const View view = deal.view(deal.player());
      CHECK((effort.iterations == 0 || !carried.recall(view)));
      ParticleSource source({view, view.position, &evaluator, poll, nullptr, &carried}, 3, effort, rng);
      for (int count = 0; count < 10; ++count) {
        const TracedState world{source(rng), view.position.gone, Trail(view.history)};
        REQUIRE(world.state.broken_invariant(view.rules).empty());
        REQUIRE(retraced(world, view).view(deal.player()) == view);
      }
      REQUIRE(retraced(traced(deal), view).view(deal.player() ^ 1) == deal.view(deal.player() ^ 1));
    }
  }
}

TEST_CASE("Particles tell the policy from a random player") {
  const Weights weights = Weights::load(PINOCHLE_WEIGHTS);
  SmallEvaluator evaluator(weights);
  PolicyOpponent opponent(1, PolicyOpponent::any_type(), evaluator);
  constexpr int kDeals = 6;
  Rng rng(3);
  for (const bool is_random : {false, true}) {
    float noise = 0;
    for (int i = 0; i < kDeals; ++i) {
      Deal deal(shuffled_deck(rng.next()));
      while (deal.state().table.trick < 9 || deal.player() == 1)
        deal.apply(is_random && deal.player() == 1 ? action_with_id(rng.pick(deal.legal()))
                                                   : favourite(evaluator, deal));
      const View view = deal.view(0);
      Particles particles(view, opponent);
      particles.start(std::vector(1, view.sample(0).deck()), rng);
      for (int round = 0; round < 30; ++round) {
        particles.stir(50);
        particles.reconsider();
      }
      noise += particles.type(0).noise / kDeals;
    }
    CHECK((is_random ? noise > 0.6 : noise < 0.05));
  }
}

}  // namespace
}  // namespace pinochle::testing
