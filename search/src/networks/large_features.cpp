#include "networks/large_features.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstring>

#include "networks/bytes.hpp"
#include "networks/choice.hpp"
#include "pinochle/search/pinochle_game.hpp"

namespace pinochle::large {
namespace {

constexpr float kWorstGuess = -30;
// How an event fades, by tricks ago.
constexpr std::array<std::uint8_t, kStockTricks + 1> kFaded = {64, 64, 45, 32, 23, 17, 13, 10, 8, 7, 6, 5, 4};
constexpr int kAges = 6;  // of declarations; the last stands for all older ones

// Spreads the six bits of a suit over six bytes.
constexpr auto kOnes = [] {
  std::array<std::array<std::uint8_t, 8>, 64> ones{};
  for (unsigned bits = 0; bits < 64; ++bits) {
    for (const int rank : BitsOf(bits)) ones[bits][rank] = kOne;
  }
  return ones;
}();

// Appends to one stream's inputs, which start as zeros. No byte is above 127.
class Writer {
 public:
  explicit Writer(std::span<std::uint8_t> inputs) : next_(inputs.data()), end_(next_ + inputs.size()) {}
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer() { assert(next_ <= end_); }

  void bit(bool on) { *next_++ = on ? kOne : 0; }
  void amount(float value) { *next_++ = static_cast<std::uint8_t>(std::clamp(value * kOne, 0.0F, 127.0F)); }
  void signed_amount(float value) {
    amount(value);
    amount(-value);
  }
  // None for an index outside the size.
  void one_of(int index, int size) {
    if (index >= 0 && index < size) next_[index] = kOne;
    next_ += size;
  }
  void ranks(Faces faces, Suit suit) { bytes(kOnes[faces >> (kRanks * static_cast<int>(suit)) & 63].data()); }
  void bytes(const std::uint8_t* six) { std::memcpy(std::exchange(next_, next_ + kRanks), six, kRanks); }
  // A guess at two scales.
  void guess(float points) {
    for (const float scale : {3.0F, 15.0F}) amount(points < kWorstGuess ? 0 : scale / (scale - points));
  }

 private:
  std::uint8_t* next_;
  [[maybe_unused]] std::uint8_t* end_;
};

// The cards as one side sees them. `other` holds what is known to be the opponent's.
struct Sides {
  const Hand& own;
  const Hand& other;
  Cards unseen;
  Card upcard;
  const Table& table;
  int seat;

  Cards to_come() const { return table.in_playoff() ? Cards() : unseen + Cards(upcard.bit(), 0); }
};

// How many cards a meld lacks, or -1 if they cannot all come.
int lacking(const Hand& hand, const MeldShape& meld, Cards to_come) {
  const Cards missing = lacking_for(meld, hand);
  return missing.without(to_come).empty() ? missing.size() : -1;
}

void describe_suit(const Sides& sides, Suit suit, Writer& out) {
  const Table& table = sides.table;
  const bool melds = !table.in_playoff();
  const std::array<Faces, 4> members = {kCouples, kAllFaces & ~faces_of(Rank::kNine) & ~faces_of(Rank::kTen),
                                        kPinochleFaces, table.trumps()};
  for (const Hand* hand : {&sides.own, &sides.other}) {
    for (const Faces faces : {hand->held.first(), hand->held.second()}) out.ranks(faces, suit);
    out.ranks(melds ? hand->face_up.first() : 0, suit);
    out.ranks(melds ? hand->held.without(hand->melded()).any() : 0, suit);
    for (int kind = 0; kind < 4; ++kind)
      out.ranks(melds ? hand->free_in(static_cast<MeldClass>(kind)).any() & members[kind] : 0, suit);
  }
  const bool replies = table.phase == Phase::kReply;
  for (const Faces faces : {sides.unseen.first(), sides.unseen.second()}) out.ranks(faces, suit);
  // Only these tell the plain suits apart, for the sake of the pinochle.
  out.bit(suit == Suit::kSpades);
  out.bit(suit == Suit::kDiamonds);
  out.one_of(replies && table.led.suit() == suit ? static_cast<int>(table.led.rank()) : -1, kRanks);
  for (const Hand* hand : {&sides.own, &sides.other}) {
    const int length = (hand->held & Cards::both_of(faces_of(suit))).size();
    out.bit(length == 0);
    out.amount(static_cast<float>(length) / 4);
  }
}

void describe_melds(const Sides& sides, Writer& out) {
  constexpr std::array kLikely = {Action::kRun,   Action::kAces,     Action::kKings,         Action::kQueens,
                                  Action::kJacks, Action::kPinochle, Action::kDoublePinochle};
  constexpr std::array kRare = {Action::kDoubleAces, Action::kDoubleKings, Action::kDoubleQueens,
                                Action::kDoubleJacks};
  for (const Hand* hand : {&sides.own, &sides.other}) {
    const auto lacks = [&](Action meld) {
      return sides.table.in_playoff() ? -1
                                      : lacking(*hand, shape_of(meld, sides.table.trump), sides.to_come());
    };
    for (const Action meld : kLikely) out.one_of(lacks(meld), 4);
    for (const Action meld : kRare) out.one_of(lacks(meld), 2);
  }
}

// Points go in as their ratio to the standard ones.
void describe_rules(const Rules& rules, Writer& out) {
  const Rules usual;
  const auto ratio = [&](int points, int standard) {
    out.amount(std::sqrt(static_cast<float>(points) / static_cast<float>(standard)) / 2);
  };
  for (const int points : rules.card_points) out.amount(static_cast<float>(points) / 10);
  ratio(rules.dix, usual.dix);
  ratio(rules.run, usual.run);
  ratio(rules.marriage, usual.marriage);
  ratio(rules.trump_marriage, usual.trump_marriage);
  for (std::size_t i = 0; i < usual.set_points.size(); ++i) ratio(rules.set_points[i], usual.set_points[i]);
  for (const bool on :
       {rules.fresh_card, rules.played_dix_scores, rules.must_head == MustHead::kAlways,
        rules.counting == Counting::kRunning, rules.free_dix, rules.rounding, rules.raise_pinochle})
    out.bit(on);
}

// Nothing, while the target is out of reach.
void describe_scores(const Sides& sides, const Rules& rules, Writer& out) {
  const Table& table = sides.table;
  const bool near = plays_for_match(table, rules);
  out.bit(near);
  out.bit(near && table.dealer == sides.seat);
  for (const int seat : {sides.seat, sides.seat ^ 1}) {
    // What a declaration would have to bring, and then what the rest of the deal would.
    const int needs = rules.target - table.scores[seat];
    for (const int points : {10, 20, 40, 60, 80, 100, 150, 200}) out.bit(near && needs <= points);
    const auto with_cards = static_cast<float>(rules.target - points_so_far(table, seat, rules));
    for (const float span : {25.0F, 75.0F, 125.0F, 175.0F, 250.0F, 400.0F, 1000.0F})
      out.amount(near ? 1 - with_cards / span : 0);
  }
  const auto lead = static_cast<float>(margin_so_far(table, rules));
  out.signed_amount(near ? reward_for(sides.seat, lead) / 150 : 0);
}

void describe_deal(const Sides& sides, const Rules& rules, Writer& out) {
  const Table& table = sides.table;
  out.one_of(table.trick, kStockTricks + 1);
  out.one_of(static_cast<int>(table.phase), 3);
  out.one_of(table.in_playoff() ? -1 : static_cast<int>(sides.upcard.rank()), kRanks);
  describe_melds(sides, out);
  describe_rules(rules, out);
  describe_scores(sides, rules, out);
}

// What the opponent has done, the latest the strongest.
struct Memory {
  enum Role : std::uint8_t { kLed, kTook, kDucked, kTakenFromUs, kLeftToUs, kRoles };

  explicit Memory(const Moment& moment) {
    const Position& position = moment.position;
    const Trail& trail = *moment.trail;
    // Backward, as a typed position's trail lacks its start.
    int card = position.gone.size();
    for (int step = trail.size() - 1; step >= 0; --step) {
      const Action action = trail.action(step);
      const bool theirs = trail.player(step) != position.seat;
      const int age = std::max(position.table.trick - (card - 1) / 2, 0);
      if (!is_play(action)) {
        int& latest = theirs ? (action == Action::kPass ? their_pass : their_meld) : our_pass;
        if (latest < 0 && (theirs || action == Action::kPass)) latest = std::min(age, kAges - 1);
        continue;
      }
      const bool leads = --card % 2 == 0;
      if (!theirs) continue;
      played.add(card_of(action));
      if (leads) {
        note(kLed, action, age);
      } else if (step > 0) {
        const Action led = trail.action(step - 1);
        const bool takes = (beaters(card_of(led), position.table.trumps()) & card_of(action).bit()) != 0;
        note(takes ? kTook : kDucked, action, age);
        note(takes ? kTakenFromUs : kLeftToUs, led, age);
      }
    }
  }

  void note(Role role, Action card, int age) {
    faded[role][id_of(card)] = std::max(faded[role][id_of(card)], kFaded[age]);
  }

  std::array<std::array<std::uint8_t, kFaces>, kRoles> faded{};
  Cards played;
  int their_pass = -1;
  int their_meld = -1;
  int our_pass = -1;
};

Suit suit_in(int slot, Suit trump) { return static_cast<Suit>(slot ^ static_cast<int>(trump)); }

}  // namespace

bool plays_for_match(const Table& table, const Rules& rules) {
  return std::max(table.scores[0], table.scores[1]) + kReach >= rules.target;
}

float worth(const Table& table, const Rules& rules, float margin_to_come) {
  if (!plays_for_match(table, rules)) return static_cast<float>(margin_so_far(table, rules)) + margin_to_come;
  const PinochleGame game(rules, Objective::kMatch);
  return kPointsPerMatchReward *
         (table.is_over() ? game.reward(table) : game.estimate(table, margin_to_come));
}

Points first_guess(const Logits& small, Actions legal, Suit trump) {
  Points points;
  points.fill(2 * kWorstGuess);
  const float top = small[id_of(likeliest(small, legal))];
  for (const int id : BitsOf(legal))
    points[slotted(id, trump)] = std::max(kPointsPerLogOdds * (small[id] - top), kWorstGuess);
  return points;
}

void describe_for_policy(const Moment& moment, const Rules& rules, const Points& guess,
                         std::span<std::uint8_t> row) {
  const Position& position = moment.position;
  const Table& table = position.table;
  const Sides sides{position.own, position.other, position.unseen(), position.upcard, table, position.seat};
  const Memory memory(moment);
  const Faces winners = table.phase == Phase::kReply ? beaters(table.led, table.trumps()) : 0;
  std::ranges::fill(row, 0);
  for (int slot = 0; slot < kSuits; ++slot) {
    const Suit suit = suit_in(slot, table.trump);
    Writer out(row.subspan(slot * kPolicyInputs.suit, kPolicyInputs.suit));
    describe_suit(sides, suit, out);
    for (const Faces faces : {winners, memory.played.first(), memory.played.second()}) out.ranks(faces, suit);
    for (const auto& faded : memory.faded) out.bytes(&faded[kRanks * static_cast<int>(suit)]);
    for (int rank = 0; rank < kRanks; ++rank) out.guess(guess[kRanks * slot + rank]);
    out.guess(guess[id_of(Action::kMarriageClubs) + slot]);
  }
  Writer out(row.last(kPolicyInputs.deal));
  describe_deal(sides, rules, out);
  for (const int age : {memory.their_pass, memory.their_meld, memory.our_pass}) out.one_of(age, kAges);
  for (int id = kFaces; id < kActions; ++id) {
    if (id < id_of(Action::kMarriageClubs) || id >= id_of(Action::kAces)) out.guess(guess[id]);
  }
}

void describe_for_critic(const TracedState& world, const Rules& rules, float guess, bool marked,
                         std::span<std::uint8_t> row) {
  const State& state = world.state;
  const Table& table = state.table;
  const int seat = state.player();
  const Cards on_stock(table.in_playoff() ? 0 : state.stock.upcard().bit(), 0);
  const Cards unseen = Cards::deck() - (world.gone + state.hands[0].held + state.hands[1].held + on_stock);
  const Sides sides{state.hands[seat], state.hands[seat ^ 1], unseen, state.stock.upcard(), table, seat};
  std::ranges::fill(row, 0);
  for (int slot = 0; slot < kSuits; ++slot) {
    Writer out(row.subspan(slot * kCriticInputs.suit, kCriticInputs.suit));
    describe_suit(sides, suit_in(slot, table.trump), out);
  }
  Writer out(row.last(kCriticInputs.deal));
  describe_deal(sides, rules, out);
  out.bit(marked);
  out.signed_amount(reward_for(seat, guess) / 150);
  out.signed_amount(plays_for_match(table, rules) ? reward_for(seat, worth(table, rules, guess)) / 200 : 0);
}

const std::string& features_hash() {
  static const std::string& hash = *new std::string([] {
    std::string bytes;
    std::array<std::uint8_t, kPolicyInputs.size()> row{};
    Rng rng(1);
    for (const Rules& rules : {Rules(), Rules::american()}) {
      TracedState world{
          State::dealt(shuffled_deck(rng.next()), rules, 1, {rules.rounding ? 700 : 0, 0}), {}, {}};
      for (const State& state = world.state; !state.is_over() && !state.table.in_playoff();) {
        const Actions legal = state.legal(rules);
        Logits logits;
        for (float& logit : logits) logit = static_cast<float>(rng.below(16));
        describe_for_policy(world.moment(), rules, first_guess(logits, legal, state.table.trump), row);
        bytes.append(row.begin(), row.end());
        describe_for_critic(world, rules, 10, false, std::span(row).first(kCriticInputs.size()));
        bytes.append(row.begin(), row.end());
        world.apply(action_with_id(rng.pick(legal)), rules);
      }
    }
    return hexadecimal(checksum_of(bytes));
  }());
  return hash;
}

}  // namespace pinochle::large
