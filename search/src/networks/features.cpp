#include "networks/features.hpp"

#include <algorithm>

namespace pinochle {
namespace {

// A range of inputs of which one is on.
struct Group {
  int first;
  int size;

  constexpr Group then(int next_size) const { return {first + size, next_size}; }
  constexpr int operator[](int index) const { return first + index; }
};

// A face's two copies are split over my hand, the other hand and the unseen cards in one of ten ways.
constexpr int kWays = 10;
constexpr int kLengths = 9;
enum Prospect : std::uint8_t {
  kReady,
  kLacksOneOfTwo,
  kLacksOneOfOne,
  kLacksTwo,
  kLacksMore,
  kDead,
  kProspects
};
constexpr int kTracked = 6;  // the run, the four arounds and the pinochle

// For each suit. Trump has its own copy of these.
constexpr Group kRankPairs{0, 3 * kWays * kWays};
constexpr Group kSuitLengths = kRankPairs.then(kLengths * kLengths);
constexpr Group kServed = kSuitLengths.then(2 * 4 * 2 * kRanks);  // player, class, copy, rank
constexpr Group kLedHere = kServed.then(kRanks);
constexpr Group kPinochleHere = kLedHere.then(2 * kProspects);
constexpr int kSuitInputs = kPinochleHere.then(0).first;
// Shared.
constexpr Group kTurn{2 * kSuitInputs, 3 * kStockTricks};
constexpr Group kUpcard = kTurn.then(kRanks * 4);  // with who holds a concealed dix
constexpr Group kLed = kUpcard.then(2 * kRanks);
constexpr Group kTrumpLengths = kLed.then(kLengths * kLengths);
constexpr Group kProspect = kTrumpLengths.then(2 * kTracked * kProspects);
constexpr Group kMarriages = kProspect.then(2 * 2 * 4);  // player, in trump, how many others
constexpr Group kMarked = kMarriages.then(1);
// For the belief network alone.
constexpr int kRecentTricks = 4;
constexpr int kAges = 7;  // tricks ago; the last stands for never
enum Role : std::uint8_t { kLeads, kTakes, kYields, kIsTaken, kIsYielded, kRoles };
constexpr Group kRecentCards = kMarked.then(2 * kRecentTricks * kRoles * kRanks);  // in trump or not
constexpr Group kEverPlayed = kRecentCards.then(2 * kRanks);
constexpr Group kLastDeclared = kEverPlayed.then(2 * kAges);  // a pass, a meld

// For the playoff, where a face is split over two hands in one of six ways.
constexpr Group kHighThree{0, 6 * 6 * 6};
constexpr Group kLowThree = kHighThree.then(6 * 6 * 6);
constexpr Group kMiddleTwo = kLowThree.then(6 * 6);
constexpr Group kPlayoffLengths = kMiddleTwo.then(kLengths * kLengths);
constexpr Group kOrder = kPlayoffLengths.then(4 * 2 * 6);  // the top four faces left: place, ten or ace, way
constexpr int kPlayoffSuitInputs = kOrder.then(0).first;
constexpr Group kPlayoffTrumps{2 * kPlayoffSuitInputs, kLengths * kLengths};

// By 3 x (3 x unseen + theirs) + mine.
constexpr std::array<std::uint8_t, 27> kWay = {0, 1, 2, 3, 4, 0, 5, 0, 0, 6, 7, 0, 8, 0, 0, 0, 0, 0, 9};

// Spreads the six bits of a suit over six bytes.
constexpr auto kSpread = [] {
  std::array<std::uint64_t, 64> spread{};
  for (unsigned bits = 0; bits < 64; ++bits) {
    for (const int rank : BitsOf(bits)) spread[bits] |= std::uint64_t{1} << (8 * rank);
  }
  return spread;
}();

std::array<int, kRanks> ways_in(Suit suit, Cards mine, Cards theirs, Cards unseen) {
  const int shift = kRanks * static_cast<int>(suit);
  const auto counts = [shift](Cards cards) {
    return kSpread[cards.first() >> shift & 63] + kSpread[cards.second() >> shift & 63];
  };
  const std::uint64_t codes = counts(mine) + 3 * counts(theirs) + 9 * counts(unseen);
  std::array<int, kRanks> ways{};
  for (int rank = 0; rank < kRanks; ++rank) ways[rank] = kWay[codes >> (8 * rank) & 31];
  return ways;
}

int lengths_in(Suit suit, Cards mine, Cards theirs) {
  const auto length = [suit](Cards cards) {
    return std::min((cards & Cards::both_of(faces_of(suit))).size(), kLengths - 1);
  };
  return length(mine) * kLengths + length(theirs);
}

int prospect_of(const Hand& hand, const MeldShape& meld, Cards to_come) {
  const Faces lacking = meld.faces & ~hand.free_in(meld.kind).any();
  const int count = std::min(count_bits(lacking), 3);
  const int alive = count + static_cast<int>(count > 1 || (lacking & ~to_come.second()) != 0);
  return (lacking & ~to_come.first()) != 0 ? kDead : alive;
}

void describe_melds(const Hand& hand, int player, Suit trump, Cards to_come, Features& features) {
  constexpr std::array kMelds = {Action::kRun,    Action::kAces,  Action::kKings,
                                 Action::kQueens, Action::kJacks, Action::kPinochle};
  for (int i = 0; i < kTracked; ++i) {
    features.shared.add(kProspect[(player * kTracked + i) * kProspects +
                                  prospect_of(hand, shape_of(kMelds[i], trump), to_come)]);
  }
  const Faces couples = hand.free_in(MeldClass::kMarriage).any();
  const Faces married = couples & couples >> 1 & faces_of(Rank::kQueen);
  features.shared.add(kMarriages[player * 8 + count_bits(married & faces_of(trump)) * 4 +
                                 count_bits(married & ~faces_of(trump))]);
  for (int kind = 0; kind < 4; ++kind) {
    for (const int bit : BitsOf(hand.served[kind].bits())) {
      const Card card(bit % 32);
      const int slot = slot_of(card.suit(), trump);
      features.suits[slot].add(
          (slot == 0 ? kSuitInputs : 0) +
          kServed[((player * 4 + kind) * 2 + bit / 32) * kRanks + static_cast<int>(card.rank())]);
    }
  }
}

void describe_stock_phase(const Hand& own, const Hand& other, Cards unseen, Card upcard, const Table& table,
                          Features& features) {
  const Suit trump = table.trump;
  Cards to_come = unseen;
  to_come.add(upcard);
  const int pinochle = prospect_of(own, shape_of(Action::kPinochle, trump), to_come);
  for (const Suit suit : {Suit::kClubs, Suit::kDiamonds, Suit::kHearts, Suit::kSpades}) {
    Features::List& list = features.suits[slot_of(suit, trump)];
    const int base = suit == trump ? kSuitInputs : 0;
    const std::array<int, kRanks> ways = ways_in(suit, own.held, other.held, unseen);
    list.clear();
    for (int pair = 0; pair < 3; ++pair)
      list.add(base + kRankPairs[(pair * kWays + ways[2 * pair]) * kWays + ways[2 * pair + 1]]);
    list.add(base + kSuitLengths[lengths_in(suit, own.held, other.held)]);
    if (suit == Suit::kDiamonds || suit == Suit::kSpades)
      list.add(base + kPinochleHere[(suit == Suit::kSpades ? kProspects : 0) + pinochle]);
  }
  const auto has_dix = [trump](const Hand& hand) {
    return std::min(hand.concealed().count(dix_of(trump)), 1);
  };
  features.shared.clear();
  features.shared.add(kTurn[3 * table.trick + static_cast<int>(table.phase)]);
  features.shared.add(kUpcard[4 * static_cast<int>(upcard.rank()) + 2 * has_dix(own) + has_dix(other)]);
  features.shared.add(kTrumpLengths[lengths_in(trump, own.held, other.held)]);
  if (table.phase == Phase::kReply) {
    const int slot = slot_of(table.led.suit(), trump);
    const int rank = static_cast<int>(table.led.rank());
    features.suits[slot].add((slot == 0 ? kSuitInputs : 0) + kLedHere[rank]);
    features.shared.add(kLed[(slot == 0 ? kRanks : 0) + rank]);
  }
  describe_melds(own, 0, trump, to_come, features);
  describe_melds(other, 1, trump, to_come, features);
}

}  // namespace

constinit const int kStockInputs = kMarked.then(0).first;
constinit const int kBeliefInputs = kLastDeclared.then(0).first;
constinit const int kPlayoffInputs = kPlayoffTrumps.then(0).first;

void describe(const Position& position, Features& features) {
  describe_stock_phase(position.own, position.other, position.unseen(), position.upcard, position.table,
                       features);
}

void describe_both_hands(const State& state, Cards gone, bool marked, Features& features) {
  const Card upcard = state.stock.upcard();
  const Cards face_down =
      Cards::deck() - (gone + state.hands[0].held + state.hands[1].held + Cards(upcard.bit(), 0));
  describe_stock_phase(state.hands[state.player()], state.hands[state.player() ^ 1], face_down, upcard,
                       state.table, features);
  if (marked) features.shared.add(kMarked[0]);
}

void describe_playoff(Cards leader, Cards other, Suit trump, Features& features) {
  for (const Suit suit : {Suit::kClubs, Suit::kDiamonds, Suit::kHearts, Suit::kSpades}) {
    Features::List& list = features.suits[slot_of(suit, trump)];
    const int base = suit == trump ? kPlayoffSuitInputs : 0;
    const std::array<int, kRanks> ways = ways_in(suit, leader, other, {});
    list.clear();
    list.add(base + kHighThree[(ways[5] * 6 + ways[4]) * 6 + ways[3]]);
    list.add(base + kLowThree[(ways[2] * 6 + ways[1]) * 6 + ways[0]]);
    list.add(base + kMiddleTwo[ways[3] * 6 + ways[2]]);
    list.add(base + kPlayoffLengths[lengths_in(suit, leader, other)]);
    for (int rank = kRanks - 1, place = 0; rank >= 0 && place < 4; --rank) {
      if (ways[rank] > 0)
        list.add(base +
                 kOrder[(place++ * 2 + (rank >= static_cast<int>(Rank::kTen) ? 1 : 0)) * 6 + ways[rank]]);
    }
  }
  features.shared.clear();
  features.shared.add(kPlayoffTrumps[lengths_in(trump, leader, other)]);
}

Clues::Clues(const Moment& moment) : position_(moment.position), unseen_(position_.unseen()) {
  const Table& table = position_.table;
  const Trail& trail = *moment.trail;
  const auto note = [&](Card card, Group group, int index) {
    const int slot = slot_of(card.suit(), table.trump);
    clues_.suits[slot].add(group[(2 * index + (slot == 0 ? 1 : 0)) * kRanks + static_cast<int>(card.rank())]);
  };
  std::array<int, 2> declared = {kAges - 1, kAges - 1};
  Faces played = 0;
  int plays = 0;
  Card led;
  for (int step = 0; step < trail.size(); ++step) {
    const Action action = trail.action(step);
    const bool theirs = trail.player(step) != position_.seat;
    if (!is_play(action)) {
      if (theirs)
        declared[action == Action::kPass ? 0 : 1] = std::min(table.trick - (plays - 1) / 2, kAges - 2);
      continue;
    }
    const Card card = card_of(action);
    const int age = table.trick - plays / 2;
    const bool leads = plays++ % 2 == 0;
    if (leads) led = card;
    if (theirs) played |= card.bit();
    if (!theirs || age >= kRecentTricks) continue;
    const bool takes = (beaters(led, table.trumps()) & card.bit()) != 0;
    const Role reply = takes ? kTakes : kYields;
    note(card, kRecentCards, age * kRoles + (leads ? kLeads : reply));
    if (!leads) note(led, kRecentCards, age * kRoles + (takes ? kIsTaken : kIsYielded));
  }
  for (const int id : BitsOf(played)) note(Card(id), kEverPlayed, 0);
  for (const int kind : {0, 1}) clues_.shared.add(kLastDeclared[kind * kAges + declared[kind]]);
}

void Clues::describe(Cards concealed, Features& features) const {
  Hand other = position_.other;
  other.held = other.held + concealed;
  describe_stock_phase(position_.own, other, unseen_ - concealed, position_.upcard, position_.table,
                       features);
  for (int slot = 0; slot < kSuits; ++slot) {
    for (const int input : clues_.suits[slot]) features.suits[slot].add(input);
  }
  for (const int input : clues_.shared) features.shared.add(input);
}

}  // namespace pinochle
