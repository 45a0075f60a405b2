#include "witness.hpp"

#include <vector>

#include "pinochle/notation.hpp"
#include "pinochle/sampler.hpp"
#include "plain_text.hpp"

namespace pinochle {
namespace {

Cards one(Card card) { return {card.bit(), 0}; }

Deck any_deck_with(Cards hand, Card upcard, bool dealing) {
  Deck deck;
  int own = dealing ? kHandSize : 0;
  int other = dealing ? 0 : kHandSize;
  const int end = other + kHandSize;
  hand.for_each([&](Card card) { deck[own++] = card; });
  deck[kUpcardPlace] = upcard;
  (Cards::deck() - (hand + one(upcard))).for_each([&](Card card) {
    deck[other++] = card;
    if (other == end) other = kUpcardPlace + 1;
  });
  return deck;
}

int draw_slot(const Position& position) { return 2 * position.table.trick + (position.is_my_turn() ? 0 : 1); }

// A world in which the opponent conceals these cards and others, and the player is about to draw this one.
State world_with(const Position& position, Cards concealed, std::optional<Card> draw, Rng& rng) {
  const Sampler sampler(position);
  if (position.table.in_playoff()) return sampler.known();
  const bool from_stock = draw && draw_slot(position) != Stock::kUpcardSlot;
  Cards free = position.unseen() - concealed - (from_stock ? one(*draw) : Cards());
  while (concealed.size() < position.unseen().size() - position.face_down_stock()) {
    const Card card(rng.pick(free.bits()) % 32);
    concealed.add(card);
    free.remove(card);
  }
  State world = sampler.with(concealed, rng);
  for (int slot = 2 * position.table.trick; from_stock && slot < Stock::kUpcardSlot; ++slot) {
    if (world.stock.at(slot) != *draw) continue;
    world.stock.set(slot, world.stock.at(draw_slot(position)));
    world.stock.set(draw_slot(position), *draw);
  }
  return world;
}

}  // namespace

bool needs_fresh_copy(const Hand& seen, Action meld, Suit trump, const Rules& rules) {
  const MeldShape& shape = shape_of(meld, trump);
  return rules.fresh_card && detail::lacks_fresh_card(seen, detail::first_free_copies(seen, shape));
}

Witness::Witness(Cards hand, Card upcard, const Rules& rules, int seat, int dealer, Scores scores)
    : view_(Deal(any_deck_with(hand, upcard, seat == dealer), rules, dealer, scores).view(seat)) {}

std::optional<View> Witness::after(Action action, Cards concealed, std::optional<Card> fresh,
                                   std::optional<Card> draw) {
  // Only under `fresh_card` can a world fail to fit, as a meld there also shows what is not held.
  constexpr int kMostWorlds = 20'000;
  const Position& position = view_.position;
  const Rules& rules = view_.rules;
  if (concealed.size() > position.unseen().size() - position.face_down_stock()) return {};
  for (int tries = rules.fresh_card ? kMostWorlds : 1; tries > 0; --tries) {
    const State world = world_with(position, concealed, draw, rng_);
    if ((world.legal(rules) & bit_of(action)) == 0) return {};
    const std::optional<Deck> deck = view_.deck_behind(world, rng_);
    if (!deck) continue;
    Deal deal(*deck, rules, position.table.dealer, view_.start_scores);
    for (const Event& event : view_.history) deal.apply(event.action);
    deal.apply(action);
    const View next = deal.view(position.seat);
    if (!fresh || next.position.other.melded().without(position.other.melded()).any() == fresh->bit())
      return next;
  }
  return {};
}

void Witness::check_unseen(Cards cards) const {
  const Position& position = view_.position;
  const Cards lacking = cards - position.unseen();
  if (lacking.empty()) return;
  const Card card(std::countr_zero(lacking.first()));
  std::vector<std::string> places;
  places.insert(places.end(), position.own.held.count(card), "in your hand");
  places.insert(places.end(), position.gone.count(card), "played");
  places.insert(places.end(), position.other.held.count(card), "face up on their side");
  places.insert(places.end(), position.upcard == card ? 1 : 0, "the upcard");
  places.resize(2, "needed for this line");
  throw std::invalid_argument("there is no other " + to_text(card) + ": one is " + places[0] +
                              ", and one is " + places[1]);
}

void Witness::play(Card card) {
  const Position& position = view_.position;
  const Table& table = position.table;
  const Hand& hand = is_my_turn() ? position.own : position.other;
  const std::string who = is_my_turn() ? "you" : "they";
  const bool is_known = hand.held.count(card) > 0;
  const std::string turn = who + (table.phase == Phase::kLead ? " lead" : " reply") + " here, and ";
  require(is_known || (!is_my_turn() && !table.in_playoff()),
          turn + "have no " + to_text(card) + ": " + who + " hold " + to_text(hand.held) +
              (table.trick == 0 ? "; the dealer, me or them, plays second" : ""));
  if (is_my_turn() || table.in_playoff()) {
    const Actions legal = legal_actions(hand, table, position.upcard, view_.rules);
    require((legal & card.bit()) != 0, turn + "must play one of " + actions_to_text(legal));
  }
  if (!is_known) check_unseen(one(card));
  const std::optional<View> next = after(play_of(card), is_known ? Cards() : one(card), {}, {});
  if (!next) throw std::invalid_argument(turn + "by their melds they cannot hold " + to_text(card));
  view_ = *next;
}

// The concealed cards that the opponent needs for it.
Cards Witness::shown_by(Action declaration, std::optional<Card> fresh) const {
  const Position& position = view_.position;
  if (is_my_turn()) return {};
  if (declaration == Action::kExchange) return one(dix_of(position.table.trump));
  const Cards copies =
      fresh ? Cards(0, fresh->bit())
            : detail::first_free_copies(position.other, shape_of(declaration, position.table.trump));
  return copies.without(position.other.face_up).stacked();
}

std::optional<Card> Witness::fresh_card_of(Action meld, std::optional<Card> named) {
  const Position& position = view_.position;
  if (is_my_turn() || !needs_fresh_copy(position.other, meld, position.table.trump, view_.rules)) return {};
  if (named) return named;
  std::vector<Card> possible;
  for (const int id : BitsOf(shape_of(meld, position.table.trump).faces)) {
    const Cards shown = shown_by(meld, Card(id));
    if ((shown - position.unseen()).empty() && after(meld, shown, Card(id), {})) possible.emplace_back(id);
  }
  require(!possible.empty(), "they cannot hold the fresh card that " + to_text(meld) + " needs");
  require(possible.size() == 1, "name the fresh card that they laid down, as in " + to_text(meld) + "(" +
                                    to_text(possible.front()) + ")");
  return possible.front();
}

void Witness::check_draw(Card draw, Cards shown) const {
  const Position& position = view_.position;
  if (draw_slot(position) == Stock::kUpcardSlot) {
    require(draw == position.upcard,
            "you lost trick 12, so you draw the upcard, " + to_text(position.upcard));
    return;
  }
  require(shown.count(draw) < 2, "there is no third " + to_text(draw));
  check_unseen(shown + one(draw));
}

bool Witness::declare(Action declaration, std::optional<Card> fresh, std::optional<Card> draw) {
  const Position& position = view_.position;
  require(!is_my_turn() || (view_.legal() & bit_of(declaration)) != 0,
          "you won this trick, and cannot declare " + to_text(declaration) + ": you may choose from " +
              actions_to_text(view_.legal()));
  fresh = fresh_card_of(declaration, fresh);
  const Cards shown = shown_by(declaration, fresh);
  check_unseen(shown);
  const bool draws = view_.rules.leads_to_draw(declaration);
  if (draws && draw) check_draw(*draw, shown);
  const std::optional<View> next = after(declaration, shown, fresh, draws ? draw : std::nullopt);
  if (!next) {
    throw std::invalid_argument(is_my_turn() || declaration == Action::kPass
                                    ? "this draw does not fit the melds that they have shown"
                                    : "they won this trick, and cannot declare " + to_text(declaration) +
                                          (declaration == Action::kExchange
                                               ? ": the upcard is a dix, or their cards are all face up"
                                               : ": they have no cards that are free for it"));
  }
  if (draws && !draw && !next->position.table.is_over() && draw_slot(position) != Stock::kUpcardSlot)
    return false;
  view_ = *next;
  return true;
}

}  // namespace pinochle
