#include "pinochle/state.hpp"

#include <cstdlib>

#include "pinochle/random.hpp"

namespace pinochle {
namespace {

std::string_view broken_in(const Hand& hand, Suit trump) {
  if (hand.held != hand.held.stacked()) return "a second copy is held without a first";
  if (hand.face_up != hand.face_up.stacked()) return "a concealed copy comes before a face-up one";
  if (!hand.face_up.without(hand.held).empty()) return "a face-up card is not held";
  if (!hand.melded().without(hand.face_up).empty()) return "a melded card is not face up";
  const std::array<Faces, 4> members = {kCouples, kAllFaces & ~faces_of(Rank::kNine) & ~faces_of(Rank::kTen),
                                        kPinochleFaces, faces_of(trump)};
  for (int kind = 0; kind < 4; ++kind) {
    if ((hand.served[kind].any() & ~members[kind]) != 0)
      return "a card has served in a class that it is not in";
  }
  return {};
}

std::string_view broken_count(const State& state, const Rules& rules) {
  const Table& table = state.table;
  Cards in_play = state.hands[0].held + state.hands[1].held + state.stock.left_at(table.trick);
  const int in_stock = table.in_playoff() ? 0 : Stock::kSlots - 2 * table.trick;
  if (in_play.size() != state.hands[0].held.size() + state.hands[1].held.size() + in_stock) {
    return "a card has a third copy";
  }
  // A win on the spot can leave cards on the table.
  if (table.is_over() && table.trick < kTricks) return {};
  const int size = table.in_playoff() ? kTricks - table.trick : kHandSize;
  if (state.hands[table.player].held.size() != size - (table.phase == Phase::kMeld ? 1 : 0) ||
      state.hands[table.player ^ 1].held.size() !=
          size - (table.phase == Phase::kReply || table.phase == Phase::kMeld ? 1 : 0)) {
    return "a hand has the wrong number of cards";
  }
  if (table.phase == Phase::kReply) in_play.add(table.led);
  const int won = rules.points(Cards::deck() - in_play) + (table.trick == kTricks ? kLastTrickPoints : 0);
  const int off = std::abs(table.card_points[0] + table.card_points[1] - won);
  // Rounding takes at most 6 from each player.
  return off <= (rules.rounding && table.trick == kTricks ? 12 : 0) ? "" : "card points do not add up";
}

}  // namespace

Deck shuffled_deck(std::uint64_t seed) {
  Deck deck;
  for (int place = 0; place < kDeckSize; ++place) deck[place] = Card(place / 2);
  Rng(seed).shuffle(deck);
  return deck;
}

State State::dealt(const Deck& deck, const Rules& rules, int dealer, Scores scores) {
  State state;
  for (int place = 0; place < kHandSize; ++place) {
    state.hands[dealer ^ 1].held.add(deck[place]);
    state.hands[dealer].held.add(deck[kHandSize + place]);
  }
  const Card upcard = deck[kUpcardPlace];
  for (int slot = 0; slot < Stock::kUpcardSlot; ++slot) state.stock.set(slot, deck[kUpcardPlace + 1 + slot]);
  state.stock.set(Stock::kUpcardSlot, upcard);
  state.table.scores = {static_cast<std::uint16_t>(scores[0]), static_cast<std::uint16_t>(scores[1])};
  state.table.trump = upcard.suit();
  state.table.dealer = static_cast<std::uint8_t>(dealer);
  state.table.player = static_cast<std::uint8_t>(dealer ^ 1);
  if (upcard.rank() == Rank::kNine) state.table.score(dealer, rules.dix, rules);
  return state;
}

std::string_view State::broken_invariant(const Rules& rules) const {
  for (const std::string_view broken :
       {broken_in(hands[0], table.trump), broken_in(hands[1], table.trump), broken_count(*this, rules)}) {
    if (!broken.empty()) return broken;
  }
  if (stock.upcard().suit() != table.trump) return "the upcard is not a trump";
  if ((legal(rules) == 0) != is_over()) return "a deal in progress has no legal action";
  const bool reached = table.scores[0] >= rules.target || table.scores[1] >= rules.target;
  if (reached != (table.winner != Table::kNobody) || (reached && !is_over()))
    return "the winner does not fit the scores";
  return {};
}

std::uint64_t Position::hash() const {
  std::uint64_t hash = 0;
  const auto mix = [&hash](std::uint64_t word) { hash = Rng(hash ^ word).next(); };
  for (const Hand* hand : {&own, &other}) {
    mix(hand->held.bits());
    mix(hand->melded().bits());
  }
  mix(gone.bits());
  mix(table.scores[0] | std::uint64_t{table.scores[1]} << 16 | std::uint64_t{table.card_points[0]} << 32 |
      static_cast<std::uint64_t>(upcard.id()) << 48 | static_cast<std::uint64_t>(table.led.id()) << 53 |
      static_cast<std::uint64_t>(table.phase) << 58 | std::uint64_t{seat} << 60);
  return hash;
}

std::uint64_t perft(const State& state, const Rules& rules, int depth) {
  if (depth == 0) return 1;
  const Actions legal = state.legal(rules);
  if (depth == 1) return count_bits(legal);
  std::uint64_t sequences = 0;
  for (const int id : BitsOf(legal)) {
    State next = state;
    next.apply(action_with_id(id), rules);
    sequences += perft(next, rules, depth - 1);
  }
  return sequences;
}

}  // namespace pinochle
