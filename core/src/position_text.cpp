#include "pinochle/position_text.hpp"

#include <algorithm>
#include <charconv>
#include <stdexcept>
#include <vector>

#include "meld_text.hpp"
#include "pinochle/notation.hpp"
#include "pinochle/text.hpp"
#include "position_fields.hpp"

namespace pinochle {
namespace {

void require(bool holds, const std::string& otherwise) {
  if (!holds) throw std::invalid_argument(otherwise);
}

Cards parse_pile(std::string_view text) { return pile_of(parse_cards(text)); }

// One or two, as in "120,80", "120-80" or "120 to 80".
std::vector<int> parse_points(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789";
  constexpr std::array<std::string_view, 8> kBetween = {"", ",", ";", "-", "\u2013", ":", "/", "to"};
  const std::string complaint = in_quotes(text) + " is not your points and then theirs, such as 120,80";
  const auto number = [&](std::string_view digits) {
    int value = -1;
    const char* end = digits.data() + digits.size();
    const auto [stop, error] = std::from_chars(digits.data(), end, value);
    require(error == std::errc() && stop == end && value >= 0 && value <= kMaxTarget, complaint);
    return value;
  };
  const std::size_t gap = text.find_first_not_of(kDigits);
  if (gap == std::string_view::npos) return {number(text)};
  const std::size_t second = std::min(text.find_first_of(kDigits, gap), text.size());
  const std::string_view between = text.substr(gap, second - gap);
  const bool negative = between.size() > 1 && between.back() == '-';
  require(!negative && std::ranges::count(kBetween, lowered(trimmed(between))) > 0, complaint);
  return {number(text.substr(0, gap)), number(text.substr(second))};
}

// The index of the first group of spellings that has this word.
int parse_word(std::string_view text, const std::vector<std::string_view>& groups) {
  std::vector<std::string> allowed;
  for (const std::string_view group : groups) {
    const std::vector<std::string_view> spellings = split(group, " ");
    if (std::ranges::count(spellings, lowered(text)) > 0) return static_cast<int>(allowed.size());
    allowed.emplace_back(spellings.front());
  }
  throw std::invalid_argument(in_quotes(text) + " is not " + joined(allowed, " or "));
}

class PositionReader {
 public:
  explicit PositionReader(std::string_view text) : fields_(text) {}

  View read() {
    if (fields_.has(Field::kRules)) rules_ = fields_.read(Field::kRules, Rules::parse);
    position_.seat = table_.player = static_cast<std::uint8_t>(word(Field::kSeat, {"0", "1"}).value_or(0));
    read_trump();
    read_cards();
    read_turn();
    read_hands();
    check_declarations();
    read_dealer();
    read_points();
    return View::typed(position_, rules_);
  }

 private:
  std::optional<int> word(Field field, const std::vector<std::string_view>& groups) const {
    if (!fields_.has(field)) return {};
    return fields_.read(field, [&](std::string_view text) { return parse_word(text, groups); });
  }

  void read_trump() {
    require(fields_.has(Field::kHand), "a position needs your cards, as in hand=AS TS KH ...");
    require(fields_.has(Field::kUpcard) || fields_.has(Field::kTrump),
            "a position needs the upcard, as in upcard=9H, or in the playoff trump=H");
    position_.upcard = fields_.has(Field::kUpcard) ? fields_.read(Field::kUpcard, parse_card)
                                                   : dix_of(fields_.read(Field::kTrump, parse_suit));
    table_.trump = position_.upcard.suit();
    require(!fields_.has(Field::kTrump) || fields_.read(Field::kTrump, parse_suit) == table_.trump,
            "the upcard " + to_text(position_.upcard) + " is not of the trump suit");
  }

  void read_cards() {
    hand_ = fields_.read(Field::kHand, parse_pile);
    theirs_ = fields_.read(Field::kTheirHand, parse_pile);
    finished_ = fields_.read(Field::kGone, parse_pile);
    if (fields_.has(Field::kLed)) {
      table_.led = fields_.read(Field::kLed, parse_card);
      led_.add(table_.led);
      // Only an odd number can include the card led.
      if (finished_.size() % 2 == 1) finished_ = finished_ - led_;
    }
    if (fields_.has(Field::kTheirHand) && !fields_.has(Field::kGone) && !fields_.has(Field::kUpcard)) {
      require(hand_.size() == theirs_.size() + led_.size() && hand_.size() <= kHandSize,
              "in the playoff both players have the same number of cards, at most 12, counting a card led");
      check_copies({});
      finished_ = Cards::deck() - (hand_ + theirs_ + led_);
    }
    require(finished_.size() % 2 == 0,
            "gone has " + std::to_string(finished_.size()) +
                " cards, but each finished trick has two; a card led goes in led=");
    position_.gone = finished_ + led_;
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
    const int tricks = finished_.size() / 2;
    const int usual = led_.empty() ? 0 : 1;
    table_.phase = static_cast<Phase>(word(Field::kTurn, {"lead", "reply", "meld declare"}).value_or(usual));
    require((table_.phase == Phase::kReply) == !led_.empty(),
            "a card is led when it is your turn to reply, and only then");
    const bool melds = table_.phase == Phase::kMeld;
    require(!melds || (tricks >= 1 && tricks <= kStockTricks),
            "turn=meld comes after one of tricks 1 to 12, whose two cards go in gone=");
    require(tricks < kTricks, "all the cards are gone: the deal is over");
    table_.trick = static_cast<std::uint8_t>(tricks - (melds ? 1 : 0));
    require(table_.in_playoff() || fields_.has(Field::kUpcard),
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
                                      std::to_string(finished_.size()) + " gone it must have " +
                                      std::to_string(size) + ", the melded ones included" +
                                      (may_meld ? "; if you have just won a trick, add turn=meld" : ""));
    const Cards rest = Cards::deck() - (hand_ + position_.gone + on_stock);
    position_.own = melds(Field::kMelds, hand_);
    position_.own.held = hand_;
    position_.other = melds(Field::kTheirMelds, rest);
    position_.other.held |= table_.in_playoff() ? rest : theirs_;
    const int most = full - (table_.phase == Phase::kLead ? 0 : 1);
    require(position_.other.held.size() <= most, "the opponent has " + std::to_string(most) + " cards, but " +
                                                     std::to_string(position_.other.held.size()) +
                                                     " are listed");
  }

  Hand melds(Field field, Cards possible) const {
    const MeldSetting setting{possible, position_.gone, table_.trump, rules_.fresh_card};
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
    const int dealer = word(Field::kDealer, {"me i", "them they opponent"}).value_or(usual);
    require(!first_trick || dealer == usual, "the dealer does not lead to the first trick");
    table_.dealer = static_cast<std::uint8_t>(position_.seat ^ dealer);
  }

  void read_points() {
    const int total = rules_.points(finished_);
    std::vector<int> won =
        fields_.has(Field::kWon) ? fields_.read(Field::kWon, parse_points) : std::vector{total / 2};
    if (won.size() == 1) won.push_back(std::max(total - won[0], 0));
    require(won[0] + won[1] == total, "won adds up to " + std::to_string(won[0] + won[1]) +
                                          ", but the cards gone are worth " + std::to_string(total));
    const std::vector<int> least = rules_.counting == Counting::kRunning ? won : std::vector{0, 0};
    const std::vector<int> scores =
        fields_.has(Field::kScores) ? fields_.read(Field::kScores, parse_points) : least;
    require(scores.size() == 2, "scores: give yours and then theirs, such as 120,80");
    for (const int side : {0, 1}) {
      require(scores[side] < rules_.target, "a score of " + std::to_string(scores[side]) +
                                                " has already won the match, whose target is " +
                                                std::to_string(rules_.target));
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
};

}  // namespace

View parse_position(std::string_view text) { return PositionReader(text).read(); }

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
  const Cards finished = position.gone - Cards(replies ? table.led.bit() : 0, 0);
  add(Field::kHand, to_text(position.own.held));
  add(Field::kUpcard, to_text(position.upcard));
  add(Field::kLed, to_text(table.led), replies);
  add(Field::kTurn, "meld", table.phase == Phase::kMeld);
  add(Field::kMelds, melds_to_text(position.own, table.trump));
  add(Field::kTheirMelds, melds_to_text(position.other, table.trump));
  add(Field::kTheirHand, to_text(position.other.held),
      !table.in_playoff() && !position.other.concealed().empty());
  add(Field::kGone, to_text(finished));
  add(Field::kWon, both(table.card_points), !finished.empty());
  add(Field::kScores, both(table.scores));
  add(Field::kDealer, table.dealer == position.seat ? "me" : "them");
  add(Field::kSeat, "1", position.seat == 1);
  add(Field::kRules, view.rules.spec(), view.rules != Rules());
  return text;
}

}  // namespace pinochle
