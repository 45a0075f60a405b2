#include "pinochle/record_text.hpp"

#include <algorithm>
#include <charconv>
#include <iterator>
#include <optional>

#include "card_words.hpp"
#include "meld_talk.hpp"
#include "pinochle/melds.hpp"
#include "pinochle/notation.hpp"
#include "pinochle/position_text.hpp"
#include "pinochle/text.hpp"
#include "plain_text.hpp"
#include "position_fields.hpp"
#include "witness.hpp"

namespace pinochle {
namespace {

constexpr std::size_t kLongestTrick = 400;  // bytes

struct TrickLine {
  int line;
  int number;
  std::string text;
};

struct DealLines {
  int line = 0;  // of its first field
  int last_line = 0;
  std::string fields;
  bool has_hand = false;
  std::vector<TrickLine> tricks;
};

std::string on_line(int line) { return "line " + std::to_string(line) + ": "; }

// "3. 9C JC", "3) 9C JC" or "Trick 3: 9C JC". A bare number will do unless it can be a card's rank.
std::optional<TrickLine> trick_at_start(std::string_view text, int line, bool after_a_trick) {
  const bool called = lowered(text.substr(0, 6)) == "trick ";
  if (called) text = trimmed(text.substr(6));
  int number = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || number < 0 || number > 99) return {};
  const std::string_view rest = trimmed(std::string_view(stop, text.end()));
  if (!rest.empty() && std::string_view(".):").find(rest[0]) != std::string_view::npos)
    return TrickLine{line, number, std::string(rest.substr(1))};
  const bool spaced = stop != text.end() && (*stop == ' ' || *stop == '\t');
  const std::string_view word = rest.substr(0, rest.find_first_of(" \t"));
  if (!called && (!spaced || (number > 1 && !after_a_trick) || word == "of" || suit_named(word))) return {};
  return TrickLine{line, number, std::string(rest)};
}

// The word itself, within the text.
std::optional<std::string_view> word_for_draw(std::string_view text) {
  for (const std::string_view word : split(text, " \t,:=(")) {
    if (is_among_words(lowered(word), "draw draws drew drawn")) return word;
  }
  return {};
}

// Whether an editor may have wrapped the trick's line here.
bool may_go_on(const TrickLine& trick) {
  const std::optional<std::string_view> verb = word_for_draw(trick.text);
  return trick.number <= kStockTricks && (!verb || trick.text.ends_with(*verb));
}

bool is_a_heading(std::string_view text) {
  const std::vector<std::string_view> words = split(text, " \t:.-=_");
  return words.empty() || (words.size() == 2 && is_among_words(lowered(words[0]), "deal game") &&
                           words[1].find_first_not_of("0123456789") == std::string_view::npos);
}

void add_piece(std::string_view piece, int line, std::vector<DealLines>& deals) {
  if (is_a_heading(piece)) return;
  if (auto trick = trick_at_start(piece, line, !deals.empty() && !deals.back().tricks.empty())) {
    require(!deals.empty(), on_line(line) + "a deal starts with your hand and the upcard");
    require(deals.back().tricks.size() < kTricks, on_line(line) + "a deal has 24 tricks");
    deals.back().tricks.push_back(*std::move(trick));
    return;
  }
  const std::optional<Field> field = field_at_start(piece);
  const bool opens = field == Field::kHand || is_a_version(piece.substr(0, piece.find_first_of(" \t,")));
  if (deals.empty() || (opens && deals.back().has_hand) ||
      ((opens || field) && !deals.back().tricks.empty())) {
    deals.emplace_back();
    deals.back().line = deals.back().last_line = line;
  }
  DealLines& deal = deals.back();
  require(deal.tricks.empty() ? !word_for_draw(piece) : may_go_on(deal.tricks.back()),
          on_line(line) +
              "each trick needs a line of its own that starts with its number, as in '1. 9C JC draw QD'");
  if (!deal.tricks.empty()) {
    deal.tricks.back().text.append(" ").append(piece);
    return;
  }
  deal.fields.append(line - std::exchange(deal.last_line, line), '\n').append(piece).append(";");
  deal.has_hand = deal.has_hand || lowered(piece).find("hand") != std::string::npos;
}

std::vector<DealLines> deals_in(const std::string& text) {
  std::vector<DealLines> deals;
  int line = 1;
  for (std::size_t at = 0; at < text.size(); ++line) {
    const std::size_t end = std::min(text.find('\n', at), text.size());
    for (const std::string_view piece : split(std::string_view(text).substr(at, end - at), ";"))
      add_piece(trimmed(piece), line, deals);
    at = end + 1;
  }
  return deals;
}

// What a deal leaves out follows from the one before, unless it starts afresh with a version.
Witness dealt(const DealLines& lines, const View* before) {
  require(lines.fields.size() - (lines.last_line - lines.line) <= kLongestPosition,
          on_line(lines.line) + "a deal's fields may have at most " + std::to_string(kLongestPosition) +
              " bytes");
  const PositionFields fields(lines.fields, lines.line);
  if (fields.has_version()) before = nullptr;
  for (int id = static_cast<int>(Field::kLed); id <= static_cast<int>(Field::kWon); ++id) {
    if (fields.has(static_cast<Field>(id)))
      fields.fail(static_cast<Field>(id), "this belongs in a position; a record has a line for each trick");
  }
  if (!fields.has(Field::kHand))
    fields.fail(Field::kHand, "these fields start a new deal, which needs your cards");
  const Cards hand = pile_of(fields.read(Field::kHand, parse_cards));
  if (hand.size() != kHandSize)
    fields.fail(Field::kHand, "a deal starts with your 12 cards, not " + std::to_string(hand.size()));
  const std::optional<Card> upcard = fields.upcard();
  if (!upcard) fields.fail(Field::kUpcard, "give the card that was turned up, as in upcard: 9H");
  if (hand.count(*upcard) == 2) fields.fail(Field::kUpcard, "you hold both " + to_text(*upcard));

  Rules rules = before != nullptr ? before->rules : Rules();
  if (fields.has(Field::kRules)) rules = fields.read(Field::kRules, Rules::parse);
  std::array scores = {0, 0};
  int dealer = 1;
  if (before != nullptr) {
    const Table& table = before->position.table;
    const int seat = before->position.seat;
    dealer = table.dealer == seat ? 1 : 0;
    if (table.is_over() && std::ranges::max(table.scores) < std::min(rules.target, before->rules.target))
      scores = {table.scores[seat], table.scores[seat ^ 1]};
  }
  scores = fields.scores(rules).value_or(scores);
  const int seat = fields.seat().value_or(before != nullptr ? before->position.seat : 0);
  return {
      hand, *upcard, rules, seat, seat ^ fields.dealer().value_or(dealer), {scores[seat], scores[seat ^ 1]}};
}

// Cuts up to `most` cards off the text.
std::vector<Card> take_leading_cards(std::string_view& text, std::size_t most) {
  std::vector<Card> found;
  std::size_t taken = 0;
  for (std::size_t end = 0; found.size() < most && end < text.size();) {
    end = std::min(text.find_first_of(" \t,", end + 1), text.size());
    const auto cards = cards_if_any(text.substr(0, end));
    if (!cards || cards->size() > most) continue;
    found = *cards;
    taken = end;
  }
  text.remove_prefix(taken);
  return found;
}

std::vector<Card> take_played(std::string_view& text) {
  std::vector<Card> played = take_leading_cards(text, 2);
  if (played.size() < 2 && !trimmed(text).empty()) {
    parse_cards(text);
    throw std::invalid_argument("a trick starts with two cards, the one led and then the reply");
  }
  return played;
}

// Cuts "draw QD" out of the text.
std::optional<Card> take_draw(std::string& text) {
  const std::optional<std::string_view> verb = word_for_draw(text);
  if (!verb) return {};
  const auto start = static_cast<std::size_t>(verb->data() - text.data());
  const std::size_t card = std::min(text.find_first_not_of(" \t:=", start + verb->size()), text.size());
  std::string_view rest = std::string_view(text).substr(card);
  const std::vector<Card> drawn = take_leading_cards(rest, 1);
  const Card draw = drawn.empty() ? parse_card(rest) : drawn.front();
  const bool bracketed = start > 0 && text[start - 1] == '(';
  text = text.substr(0, start - (bracketed ? 1 : 0)) + "," + std::string(rest);
  return draw;
}

std::optional<Card> fresh_card_in(const Said& said) {
  for (const Listed& listed : said.cards.value_or(std::vector<Listed>())) {
    if (listed.starred || (said.cards && said.cards->size() == 1)) return listed.card;
  }
  return {};
}

void check_cards(const Said& said, const Position& position) {
  const Suit trump = position.table.trump;
  const Faces faces = said.action == Action::kExchange ? position.upcard.bit() | dix_of(trump).bit()
                                                       : shape_of(said.action, trump).faces;
  for (const Listed& listed : said.cards.value_or(std::vector<Listed>())) {
    require((faces & listed.card.bit()) != 0, to_text(said.action) + " cannot have " + to_text(listed.card) +
                                                  " when the upcard is " + to_text(position.upcard));
  }
}

void declare_and_draw(Witness& witness, std::string text, bool goes_on) {
  const Table& table = witness.view().position.table;
  const Rules& rules = witness.view().rules;
  const std::optional<Card> draw = take_draw(text);
  const std::vector<Card> bare = cards_if_any(text).value_or(std::vector<Card>());
  require(draw || bare.size() != 1 || table.phase != Phase::kMeld,
          "a trick has two cards; write 'draw' before the one that you drew, and a dix as 'dix'");
  const std::vector<Said> melds = declarations_said(text, table.trump, rules);
  if (table.phase != Phase::kMeld) {
    require(melds.empty() && !draw, table.winner != Table::kNobody
                                        ? "the match ends with this trick's cards"
                                        : "after trick 12 nothing is declared or drawn");
    return;
  }
  for (const Said& said : melds) check_cards(said, witness.view().position);
  const auto closes = [&](const Said& said) { return rules.leads_to_draw(said.action); };
  require(std::ranges::count_if(melds, closes) <= 1, "a trick's winner declares one meld");
  // The exchange comes first, however it was written down. (GCC 12 warns wrongly of stable_partition here.)
  std::vector<Said> in_order;
  std::ranges::remove_copy_if(melds, std::back_inserter(in_order), closes);
  std::ranges::copy_if(melds, std::back_inserter(in_order), closes);
  if ((draw || goes_on) && std::ranges::none_of(melds, closes)) in_order.push_back({Action::kPass, {}});
  for (const Said& said : in_order) {
    require(!table.is_over(), "the match ends before this line does");
    const bool done = witness.declare(said.action, fresh_card_in(said), draw);
    require(done || !goes_on, "add the card that you drew, as in 'draw QD'");
  }
}

void follow(Witness& witness, const TrickLine& trick, bool goes_on) {
  const Table& table = witness.view().position.table;
  require(trick.text.size() <= kLongestTrick,
          "a trick may have at most " + std::to_string(kLongestTrick) + " bytes");
  require(!table.is_over(), table.winner != Table::kNobody ? "the match is already won" : "the deal is over");
  require(trick.number == table.trick + 1,
          "trick " + std::to_string(table.trick + 1) + " comes next, not " + std::to_string(trick.number));
  std::string_view text = trimmed(trick.text);
  const std::vector<Card> played = take_played(text);
  for (const Card card : played) {
    require(!table.is_over(), "the card led has won the match");
    witness.play(card);
  }
  require(played.size() == 2 || !goes_on, "a trick has two cards, the one led and then the reply");
  if (played.size() == 2) declare_and_draw(witness, std::string(text), goes_on);
}

std::string declaration_text(const Deal& before, const Deal& after, Action action, int seat) {
  const Hand seen = before.state().hands[before.player()].as_seen();
  if (before.player() == seat || !needs_fresh_copy(seen, action, before.state().table.trump, before.rules()))
    return to_text(action);
  return to_text(action) + "(" +
         to_text(after.state().hands[before.player()].melded().without(seen.melded())) + ")";
}

}  // namespace

std::vector<View> parse_record(std::string_view text) {
  require(text.size() <= kLongestRecord, "a record may have at most 1,000,000 bytes");
  std::vector<View> views;
  for (const DealLines& lines : deals_in(plain_lines(text))) {
    Witness witness = dealt(lines, views.empty() ? nullptr : &views.back());
    for (const TrickLine& trick : lines.tricks) {
      try {
        follow(witness, trick, &trick != &lines.tricks.back());
      } catch (const std::invalid_argument& error) {
        throw std::invalid_argument(on_line(trick.line) + error.what());
      }
    }
    views.push_back(witness.view());
  }
  require(!views.empty(), "a record starts with your hand and the upcard");
  return views;
}

std::string record_text(const View& view) {
  require(!view.is_typed(), "a typed position has no history to record");
  const int seat = view.position.seat;
  const int dealer = view.position.table.dealer;
  std::string text(PositionFields::kVersion);
  const auto add = [&text](Field field, const std::string& value) {
    text += "\n" + name_of(field) + ": " + value;
  };
  add(Field::kHand, to_text(view.dealt));
  add(Field::kUpcard, to_text(view.turned));
  add(Field::kDealer, dealer == seat ? "me" : "them");
  add(Field::kScores,
      std::to_string(view.start_scores[seat]) + "," + std::to_string(view.start_scores[seat ^ 1]));
  if (seat == 1) add(Field::kSeat, "1");
  if (view.rules != Rules()) add(Field::kRules, view.rules.spec());

  Deal deal(view.sample(0).deck(), view.rules, dealer, view.start_scores);
  for (const Event& event : view.history) {
    const Deal before = deal;
    const Table& table = before.state().table;
    deal.apply(event.action);
    if (table.phase == Phase::kLead) text += "\n" + std::to_string(table.trick + 1) + ".";
    if (is_play(event.action)) {
      text += " " + to_text(event.action);
      continue;
    }
    if (event.action != Action::kPass) text += " " + declaration_text(before, deal, event.action, seat);
    if (deal.state().table.trick > table.trick) text += " draw " + to_text(view.draws[table.trick]);
  }
  return text + "\n";
}

}  // namespace pinochle
