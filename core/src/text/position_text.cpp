#include "pinochle/position_text.hpp"

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "card_points.hpp"
#include "forgotten.hpp"
#include "meld_text.hpp"
#include "pinochle/notation.hpp"
#include "pinochle/text.hpp"
#include "plain_text.hpp"
#include "position_fields.hpp"

namespace pinochle {
namespace {

Cards parse_pile(std::string_view text) { return pile_of(parse_cards(text)); }

class PositionReader {
 public:
  explicit PositionReader(std::string_view text) : fields_(plain_lines(text)) {}

  View read() {
    if (fields_.has(Field::kRules)) rules_ = fields_.read(Field::kRules, Rules::parse);
    position_.seat = table_.player = static_cast<std::uint8_t>(fields_.seat().value_or(0));
    read_trump();
    read_cards();
    read_turn();
    read_hands();
    check_declarations();
    read_dealer();
    read_points();
    View view = View::typed(position_, rules_);
    if (forgotten_.guess.empty()) return view;
    view.forgotten = forgotten_;
    if (const std::optional<View> fitting = guessed_afresh(view, 0)) return *fitting;
    throw std::invalid_argument("no cards that may have been forgotten fit the points in won and scores");
  }

 private:
  void read_trump() {
    require(fields_.has(Field::kHand), "a position needs your cards, as in hand=AS TS KH ...");
    hand_ = fields_.read(Field::kHand, parse_pile);
    const std::optional<Card> upcard = fields_.upcard();
    has_upcard_ = upcard.has_value();
    require(has_upcard_ || fields_.has(Field::kTrump),
            "a position needs the upcard, as in upcard=9H, or in the playoff trump=H");
    position_.upcard = upcard ? *upcard : dix_of(fields_.read(Field::kTrump, parse_suit));
    table_.trump = position_.upcard.suit();
  }

  // The trick in play, if `trick` or `stock` tells it. An even stock counts the upcard.
  std::optional<int> stated_trick() const {
    const std::optional<int> trick = fields_.number(Field::kTrick, 1, kTricks);
    const std::optional<int> stock = fields_.number(Field::kStock, 0, Stock::kSlots);
    if (!stock) return trick;
    const int implied = *stock > 0 ? kStockTricks - (*stock - 1) / 2
                                   : std::clamp(kTricks + 1 - hand_.size(), kStockTricks + 1, kTricks);
    require(trick.value_or(implied) == implied, "by the stock and your hand this is trick " +
                                                    std::to_string(implied) + ", which trick contradicts");
    return implied;
  }

  void read_cards() {
    theirs_ = fields_.read(Field::kTheirHand, parse_pile);
    finished_ = fields_.read(Field::kGone, parse_pile);
    const std::optional<int> trick = stated_trick();
    if (fields_.has(Field::kLed)) {
      table_.led = fields_.read(Field::kLed, parse_card);
      led_.add(table_.led);
      // Only an odd number can include the card led.
      if (finished_.size() % 2 == 1 && finished_.size() > 2 * (trick.value_or(1) - 1))
        finished_ = finished_ - led_;
    }
    const int usual = led_.empty() ? 0 : 1;
    table_.phase =
        static_cast<Phase>(fields_.word(Field::kTurn, {"lead", "reply", "meld declare"}).value_or(usual));
    if (fields_.has(Field::kTheirHand) && !fields_.has(Field::kGone) && !trick &&
        (!has_upcard_ || hand_.size() < kHandSize - 1)) {
      require(hand_.size() == theirs_.size() + led_.size() && hand_.size() <= kHandSize,
              "in the playoff both players have the same number of cards, at most 12, counting a card led");
      check_copies({});
      finished_ = Cards::deck() - (hand_ + theirs_ + led_);
    }
    const std::string count = "gone has " + std::to_string(finished_.size()) + " cards, but ";
    require(
        trick || finished_.size() % 2 == 0,
        count + "each finished trick has two; a card led goes in led=, and with trick= you may forget some");
    tricks_ = trick ? *trick - (table_.phase == Phase::kMeld ? 0 : 1) : finished_.size() / 2;
    require(finished_.size() <= 2 * tricks_, count + std::to_string(tricks_) + " tricks are finished");
  }

  void check_copies(Cards on_stock) const {
    for (int id = 0; id < kFaces; ++id) {
      const Card card(id);
      std::vector<std::string> places;
      for (const auto& [field, cards] :
           {std::pair(Field::kHand, hand_), std::pair(Field::kTheirHand, theirs_),
            std::pair(Field::kLed, led_), std::pair(Field::kGone, finished_),
            std::pair(Field::kUpcard, on_stock)}) {
        places.insert(places.end(), cards.count(card), name_of(field));
      }
      require(places.size() <= 2, "the deck has two " + to_text(card) + ", but there are " +
                                      std::to_string(places.size()) + ", in " + joined(places, ", "));
    }
  }

  void read_turn() {
    require((table_.phase == Phase::kReply) == !led_.empty(),
            "a card is led when it is your turn to reply, and only then");
    const bool melds = table_.phase == Phase::kMeld;
    require(!melds || (tricks_ >= 1 && tricks_ <= kStockTricks),
            "turn=meld comes after one of tricks 1 to 12, whose two cards go in gone=");
    require(tricks_ < kTricks, "all the cards are gone: the deal is over");
    table_.trick = static_cast<std::uint8_t>(tricks_ - (melds ? 1 : 0));
    require(table_.in_playoff() || has_upcard_,
            "before the playoff a position needs the upcard, as in upcard=9H");
  }

  void read_hands() {
    const Cards on_stock(table_.in_playoff() ? 0 : position_.upcard.bit(), 0);
    check_copies(on_stock);
    const int full = std::min(kHandSize, kTricks - table_.trick);
    const int size = full - (table_.phase == Phase::kMeld ? 1 : 0);
    const bool may_meld = table_.phase == Phase::kLead && hand_.size() == kHandSize - 1 && table_.trick > 0 &&
                          table_.trick <= kStockTricks;
    require(hand_.size() == size, "hand has " + std::to_string(hand_.size()) + " cards, but with " +
                                      std::to_string(2 * tricks_) + " gone it must have " +
                                      std::to_string(size) + ", the melded ones included" +
                                      (may_meld ? "; if you have just won a trick, add turn=meld" : ""));
    const Cards rest = Cards::deck() - (hand_ + finished_ + led_ + on_stock);
    const Melds own = melds(Field::kMelds, hand_);
    const Melds other = melds(Field::kTheirMelds, rest);
    meld_points_ = {own.points, other.points};
    position_.own = own.hand;
    position_.own.held = hand_;
    position_.other = other.hand;
    position_.other.held |= theirs_;
    const int most = full - (table_.phase == Phase::kLead ? 0 : 1);
    require(position_.other.held.size() <= most, "the opponent has " + std::to_string(most) + " cards, but " +
                                                     std::to_string(position_.other.held.size()) +
                                                     " are listed");
    const Cards lost = own.lost + other.lost;
    require(lost.size() == own.lost.size() + other.lost.size(), "the melds need a third copy of a card");
    fill_in(rest - position_.other.held, lost - (finished_ + led_));
    position_.gone = finished_ + led_;
    if (table_.in_playoff()) position_.other.held = Cards::deck() - (hand_ + position_.gone);
  }

  // Makes up the finished tricks from these cards: with those that the melds have lost, and then with a
  // guess.
  void fill_in(Cards unseen, Cards lost) {
    const int missing = 2 * tricks_ - finished_.size() - lost.size();
    require(missing >= 0 && (lost - unseen).empty(),
            "the melds lack " + to_text(lost) + ", which cannot all have been played");
    const Cards among = unseen - lost;
    Cards guess;
    among.for_each([&](Card card) {
      if (guess.size() < missing) guess.add(card);
    });
    finished_ = finished_ + lost + guess;
    if (missing > 0 && guess != among) forgotten_ = {guess, among};
  }

  Melds melds(Field field, Cards possible) const {
    const MeldSetting setting{possible, finished_ + led_, table_.trump, rules_,
                              finished_.size() < 2 * tricks_};
    return fields_.read(field, [&](std::string_view text) { return parse_melds(text, setting); });
  }

  void check_declarations() const {
    int declarations = 0;
    int exchanges = 0;
    for (const Hand& hand : {position_.own, position_.other}) {
      declarations += fewest_declarations(hand, table_.trump);
      const bool shows_dix = hand.served_in(MeldClass::kRunOrDix).count(dix_of(table_.trump)) > 0;
      require(!shows_dix || !finished_.empty(), "a dix is shown after a trick, and no cards are gone");
      if (rules_.free_dix && shows_dix) --declarations;
      exchanges += hand.face_up.without(hand.melded()).size();
    }
    const int chances = std::min<int>(table_.trick, kStockTricks);
    require(declarations <= chances, "each meld needs a trick of its own, but there are " +
                                         std::to_string(declarations) + " melds after " +
                                         std::to_string(chances) + " tricks; list their cards in gone=");
    require(exchanges <= 1, "a deal has at most one exchange");
    require(exchanges == 0 || !finished_.empty(), "an exchange needs a trick, and no cards are gone");
    require(exchanges == 0 || position_.upcard == dix_of(table_.trump),
            "after an exchange the upcard is the dix, " + to_text(dix_of(table_.trump)));
  }

  void read_dealer() {
    const bool first_trick = finished_.empty();
    const int usual = first_trick && table_.phase == Phase::kReply ? 0 : 1;
    const int dealer = fields_.dealer().value_or(usual);
    require(!first_trick || dealer == usual, "the dealer does not lead to the first trick");
    table_.dealer = static_cast<std::uint8_t>(position_.seat ^ dealer);
  }

  void read_points() {
    const bool guesses = !forgotten_.guess.empty();
    const int total = rules_.points(finished_);
    std::vector<int> won =
        fields_.has(Field::kWon) ? fields_.points(Field::kWon, rules_) : std::vector<int>();
    forgotten_.won_given = guesses ? static_cast<int>(won.size()) : 0;
    const bool running = rules_.counting == Counting::kRunning;
    const auto given = fields_.scores(rules_);
    if (won.empty())
      won.push_back(
          likely_card_points(position_, rules_, running && given ? *given : std::array{total, total}));
    if (won.size() == 1) won.push_back(std::max(total - won[0], 0));
    require(guesses || won[0] + won[1] == total, "won adds up to " + std::to_string(won[0] + won[1]) +
                                                     ", but the cards gone are worth " +
                                                     std::to_string(total));
    require(!running || !guesses || fields_.has(Field::kScores),
            "under a running count, a position with forgotten cards needs its scores");
    const std::array least = running && !guesses ? std::array{won[0], won[1]} : std::array{0, 0};
    if (finished_.empty() && position_.upcard == dix_of(table_.trump))
      meld_points_[table_.dealer ^ position_.seat] += rules_.points(Action::kDix, table_.trump);
    const std::array scores =
        given.value_or(std::array{least[0] + meld_points_[0], least[1] + meld_points_[1]});
    for (const int side : {0, 1}) {
      require(scores[side] < rules_.target, "the melds and cards won have already won the match");
      require(scores[side] >= least[side], "under a running count the scores include the cards won");
      table_.scores[position_.seat ^ side] = static_cast<std::uint16_t>(scores[side]);
      table_.card_points[position_.seat ^ side] = static_cast<std::uint16_t>(won[side]);
    }
  }

  PositionFields fields_;
  Rules rules_;
  Position position_;
  Table& table_ = position_.table;
  Cards hand_;
  Cards theirs_;
  Cards finished_;  // the cards of finished tricks
  Cards led_;
  std::array<int, 2> meld_points_{};  // yours first
  int tricks_ = 0;                    // finished
  bool has_upcard_ = false;
  Forgotten forgotten_;
};

}  // namespace

View parse_position(std::string_view text) {
  require(text.size() <= kLongestPosition,
          "a position may have at most " + std::to_string(kLongestPosition) + " bytes");
  return PositionReader(text).read();
}

std::string position_text(const View& view) {
  const Position& position = view.position;
  const Table& table = position.table;
  require(position.is_my_turn(), "only the position of the player to act has a text");
  std::string text(PositionFields::kVersion);
  const auto add = [&text](Field field, const std::string& value, bool wanted = true) {
    if (wanted && !value.empty()) text += "; " + name_of(field) + "=" + value;
  };
  const auto both = [seat = position.seat](const std::array<std::uint16_t, 2>& points) {
    return std::to_string(points[seat]) + "," + std::to_string(points[seat ^ 1]);
  };
  const bool replies = table.phase == Phase::kReply;
  const auto& [guess, among, won_given] = view.forgotten;
  const Cards finished = position.gone - Cards(replies ? table.led.bit() : 0, 0) - guess;
  const Cards theirs = table.in_playoff() ? position.other.held - (among - guess) : position.other.held;
  add(Field::kHand, to_text(position.own.held));
  add(Field::kUpcard, to_text(position.upcard));
  add(Field::kLed, to_text(table.led), replies);
  add(Field::kTurn, "meld", table.phase == Phase::kMeld);
  add(Field::kMelds, melds_to_text(position.own, table.trump));
  add(Field::kTheirMelds, melds_to_text(position.other, table.trump));
  add(Field::kTheirHand, to_text(theirs),
      (!table.in_playoff() || view.forgets()) && theirs != position.other.face_up);
  add(Field::kGone, to_text(finished));
  add(Field::kTrick, std::to_string(table.trick + 1), view.forgets());
  add(Field::kWon, both(table.card_points), view.forgets() ? won_given == 2 : !finished.empty());
  add(Field::kWon, std::to_string(table.card_points[position.seat]), won_given == 1);
  add(Field::kScores, both(table.scores));
  add(Field::kDealer, table.dealer == position.seat ? "me" : "them");
  add(Field::kSeat, "1", position.seat == 1);
  add(Field::kRules, view.rules.spec(), view.rules != Rules());
  return text;
}

}  // namespace pinochle
