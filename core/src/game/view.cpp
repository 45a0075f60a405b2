// Builds a whole deck behind a view: first today's hidden cards, then a past that leads to them.
#include "pinochle/view.hpp"

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <tuple>
#include <vector>

#include "pinochle/deal.hpp"
#include "pinochle/sampler.hpp"

namespace pinochle {
namespace {

// A card that the opponent got in secret, as one of their arrivals [earliest, end).
struct Secret {
  Card card;
  int earliest;
  int end;
};

class DeckBuilder {
 public:
  explicit DeckBuilder(const View& view) : view_(view), opponent_(view.position.seat ^ 1) {
    const bool dealing = view.position.seat == view.position.table.dealer;
    int place = dealing ? kHandSize : 0;
    view.dealt.for_each([&](Card card) { known_[place++] = card; });
    known_[kUpcardPlace] = view.turned;
    for (int i = 0; i < kHandSize; ++i) arrivals_.push_back((dealing ? 0 : kHandSize) + i);
    int trick = 0;
    for (const Event& event : view.history) {
      if (event.player == opponent_) {
        add_secrets(event.revealed, secrets_);
        for (const int id : BitsOf(event.denied)) earliest_[id] = static_cast<int>(arrivals_.size());
      }
      if (view.rules.leads_to_draw(event.action) && trick < view.draw_count())
        note_draws(trick++, event.player);
    }
  }

  // Fails only under `fresh_card`, where a meld can rule some worlds out.
  std::optional<Deck> build(const State& world, Rng& rng) const {
    Deck deck = known_;
    for (int slot = 2 * view_.draw_count(); slot < Stock::kUpcardSlot; ++slot)
      deck[place_of(slot)] = world.stock.at(slot);
    std::uint64_t open = (std::uint64_t{1} << arrivals_.size()) - 1;
    for (const Secret& secret : all_secrets(world)) {
      const std::uint64_t window =
          open & ((std::uint64_t{1} << secret.end) - 1) & (~std::uint64_t{0} << secret.earliest);
      if (window == 0) return {};
      const int arrival = rng.pick(window);
      open ^= std::uint64_t{1} << arrival;
      deck[arrivals_[arrival]] = secret.card;
    }
    return deck;
  }

 private:
  static int place_of(int slot) { return kUpcardPlace + 1 + slot; }

  void note_draws(int trick, int taker) {
    for (const int seat : {taker, taker ^ 1}) {
      const int slot = 2 * trick + (seat == taker ? 0 : 1);
      if (slot == Stock::kUpcardSlot) {
        opponent_took_upcard_ = seat == opponent_;
      } else if (seat == opponent_) {
        arrivals_.push_back(place_of(slot));
      } else {
        known_[place_of(slot)] = view_.draws[trick];
      }
    }
  }

  void add_secrets(Cards cards, std::vector<Secret>& secrets) const {
    cards.for_each([&](Card card) {
      secrets.push_back({card, earliest_[card.id()], static_cast<int>(arrivals_.size())});
    });
  }

  // The tightest windows come first.
  std::vector<Secret> all_secrets(const State& world) const {
    std::vector<Secret> secrets = secrets_;
    add_secrets(world.hands[opponent_].concealed(), secrets);
    if (opponent_took_upcard_) {
      const auto last =
          std::ranges::find(secrets.rbegin(), secrets.rend(), view_.position.upcard, &Secret::card);
      secrets.erase(std::prev(last.base()));
    }
    std::ranges::sort(secrets, {},
                      [](const Secret& s) { return std::tuple(s.end, -s.earliest, s.card.id()); });
    return secrets;
  }

  const View& view_;
  int opponent_;
  bool opponent_took_upcard_ = false;
  Deck known_;
  std::vector<int> arrivals_;  // the places in the deck that went to the opponent, in order
  std::vector<Secret> secrets_;
  std::array<int, kFaces> earliest_{};
};

}  // namespace

View View::typed(const Position& position, const Rules& rules) {
  const Table& table = position.table;
  const auto before_cards = [&](int seat) {
    return table.scores[seat] - (rules.counting == Counting::kRunning ? table.card_points[seat] : 0);
  };
  return {rules, position, {}, {before_cards(0), before_cards(1)}, {}, position.upcard, {}};
}

std::optional<Deck> View::deck_behind(const State& world, Rng& rng) const {
  return DeckBuilder(*this).build(world, rng);
}

Deal View::sample(std::uint64_t seed) const {
  if (is_typed())
    throw std::invalid_argument("a typed position has no history, so no whole deal stands behind it");
  const Sampler sampler(position);
  const DeckBuilder builder(*this);
  Rng rng(seed);
  std::optional<Deck> deck;
  while (!deck) deck = builder.build(sampler(rng), rng);
  Deal deal(*deck, rules, position.table.dealer, start_scores);
  for (const Event& event : history) deal.apply(event.action);
  return deal;
}

Actions View::legal() const { return position.legal(rules); }

}  // namespace pinochle
