// What a C++ user brings: a player, or an evaluator for the built-in searches.
#include <catch2/catch_test_macros.hpp>
#include <functional>

#include "pinochle/search/referee.hpp"
#include "support/checks.hpp"
#include "support/deals.hpp"

namespace pinochle::testing {
namespace {

class Scripted final : public Player {
 public:
  explicit Scripted(std::function<Action(const Turn&)> script) : script_(std::move(script)) {}
  About about() const override { return {"scripted"}; }
  Action act(const Turn& turn) const override { return script_(turn); }

 private:
  std::function<Action(const Turn&)> script_;
};

PlayedGame against_greedy(std::function<Action(const Turn&)> script) {
  return play_game(Match(1), {Agent("greedy"), Agent(std::make_shared<Scripted>(std::move(script)))}, true);
}

TEST_CASE("An own player is refereed, sees its own view alone, and forfeits only by its own doing") {
  const PlayedGame played = against_greedy([](const Turn& turn) {
    REQUIRE((turn.truth == nullptr && turn.view.position.seat == 1));
    return action_with_id(std::countr_zero(turn.view.legal()));
  });
  CHECK(!played.forfeit);
  CHECK(played.deals.back().state().table.winner == 0);

  const auto forfeiter = [](const PlayedGame& game) { return game.forfeit ? game.forfeit->seat : -1; };
  CHECK(forfeiter(against_greedy([](const Turn& /*turn*/) { return Action::kRun; })) == 1);
  CHECK(forfeiter(against_greedy([](const Turn& /*turn*/) { return action_with_id(200); })) == 1);
  CHECK(forfeiter(against_greedy([](const Turn& /*turn*/) -> Action { throw Resignation("gave up"); })) == 1);
  CHECK_THROWS_AS(against_greedy([](const Turn& /*turn*/) -> Action { throw std::bad_alloc(); }),
                  std::bad_alloc);
}

// It likes one thing alone: that player 0 has led or played this card.
class Fancy final : public Evaluator {
 public:
  Fancy(Action liked, int step, std::size_t& largest_batch)
      : liked_(liked), step_(step), largest_batch_(largest_batch) {}

  void policy(std::span<const Moment> moments, std::span<Logits> logits) override {
    largest_batch_ = std::max(largest_batch_, moments.size());
    for (const Moment& moment : moments) {
      int cards = 0;
      for (int step = 0; step < moment.trail->size(); ++step)
        cards += is_play(moment.trail->action(step)) ? 1 : 0;
      REQUIRE(cards == moment.position.gone.size());
    }
    std::ranges::fill(logits, Logits{});
  }
  void value(std::span<const TracedState> worlds, std::span<float> margins) override {
    for (std::size_t i = 0; i < worlds.size(); ++i)
      margins[i] = worlds[i].trail.action(step_) == liked_ ? 900 : 0;
  }
  void belief(const Moment& /*moment*/, std::span<const Cards> /*guesses*/,
              std::span<float> log_odds) override {
    std::ranges::fill(log_odds, 0.0F);
  }

 private:
  Action liked_;
  int step_;
  std::size_t& largest_batch_;
};

struct FancyModel final : Model {
  std::unique_ptr<Evaluator> evaluator(const Rules& /*rules*/) const override {
    return std::make_unique<Fancy>(liked, step, largest_batch);
  }

  Action liked = Action::kPass;
  int step = 0;
  mutable std::size_t largest_batch = 0;
};

TEST_CASE("An own evaluator guides the built-in searches, in batches, with the history of each world") {
  Rng rng(1);
  Deal deal = deal_at(3, 0, rng);
  while (deal.player() != 0) deal = deal_at(3, 0, rng);
  for (const int id : BitsOf(deal.legal())) {
    const auto model = std::make_shared<FancyModel>();
    model->liked = action_with_id(id);
    model->step = static_cast<int>(deal.history().size());
    for (const char* spec : {"ismcts:value=on,prior=on,iterations=200", "champion:iterations=400"})
      CHECK(Agent::guided_by(model, spec).act(deal.view(0)) == model->liked);
    CHECK(model->largest_batch >= 16);
  }
  CHECK(refusal([] { Agent::guided_by(std::make_shared<FancyModel>(), "ismcts"); }) ==
        "a model is given, but none of these options uses a network");
}

}  // namespace
}  // namespace pinochle::testing
