// Deal, Match and View.
#include <pybind11/operators.h>

#include "binding.hpp"
#include "pinochle/match.hpp"
#include "pinochle/notation.hpp"
#include "pinochle/position_text.hpp"
#include "pinochle/random.hpp"
#include "pinochle/search/objective.hpp"

namespace pinochle::python {
namespace {

Deal make_deal(py::handle seed, py::handle deck, py::handle rules, py::handle dealer, py::handle scores) {
  if (!seed.is_none() && !deck.is_none()) throw py::value_error("give a seed or a deck, not both");
  return Deal(deck.is_none() ? shuffled_deck(seed_from(seed)) : deck_from(deck), rules_from(rules),
              seat_from(dealer, "dealer"), scores_from(scores));
}

Match make_match(py::handle seed, py::handle rules, py::handle dealer, py::handle scores) {
  return Match(seed_from(seed), rules_from(rules), seat_from(dealer, "dealer"), scores_from(scores));
}

// Both are pickled as how they started and the actions since, one byte each.
py::tuple saved(const py::object& start, std::span<const Deal> deals) {
  std::string actions;
  for (const Deal& deal : deals) {
    for (const Event& event : deal.history()) actions += static_cast<char>(event.action);
  }
  const Deal& first = deals.front();
  return py::make_tuple(start, first.rules().spec(), first.state().table.dealer,
                        to_tuple(first.start_scores()), py::bytes(actions));
}

py::tuple saved_deal(const Deal& deal) { return saved(py::str(to_text(deal.deck())), {&deal, 1}); }

template <class Game>
Game replayed(Game game, py::handle actions) {
  if (!py::isinstance<py::bytes>(actions)) wrong_type(actions, "a pickle's actions", "bytes");
  for (const char id : actions.cast<std::string>())
    game.apply(action_with_id(static_cast<unsigned char>(id)));
  return game;
}

Deal loaded_deal(const py::tuple& fields) {
  return replayed(
      Deal(deck_from(fields[0]), rules_from(fields[1]), seat_from(fields[2]), scores_from(fields[3])),
      fields[4]);
}

// The deal in the pickle is made up from the view alone, so it gives nothing away.
// A typed position has its text in place of the deck, and None for the rest.
py::tuple saved_view(const View& view) {
  if (!view.is_typed()) return saved_deal(view.sample(0)) + py::make_tuple(view.position.seat);
  const py::none none;
  return py::make_tuple(position_text(view), none, none, none, none, none);
}

View loaded_view(const py::tuple& fields) {
  if (fields[5].is_none()) return parse_position(text_from(fields[0], "a position"));
  return loaded_deal(fields).view(seat_from(fields[5]));
}

py::list history_of(const History& history) {
  py::list events;
  for (const Event& event : history) events.append(py::make_tuple(event.player, ActionObject{event.action}));
  return events;
}

const char* phase_of(const Table& table) {
  return std::array{"lead", "reply", "meld", "over"}[static_cast<int>(table.phase)];
}
int trick_of(const Table& table) { return std::min(table.trick + 1, kTricks); }

std::string summary_of(const Table& table) {
  std::string turn = "trick " + std::to_string(trick_of(table)) + ", player " + std::to_string(table.player) +
                     " to " + phase_of(table);
  if (table.phase == Phase::kReply) turn += " to " + to_text(table.led);
  if (table.is_over())
    turn = table.winner == Table::kNobody ? "over" : "won by player " + std::to_string(table.winner);
  return turn + ", trump " + to_text(table.trump) + ", scores " + std::to_string(table.scores[0]) + "-" +
         std::to_string(table.scores[1]);
}

// What a deal and a match have in common. `deal_of` gives the deal in progress.
template <class Game, class DealOf>
void add_play(py::class_<Game>& cls, DealOf deal_of) {
  cls.def_property_readonly(
         "player", [=](const Game& self) { return deal_of(self).player(); },
         "The player who acts next, 0 or 1.")
      .def_property_readonly(
          "rules", [=](const Game& self) { return deal_of(self).rules(); }, "The rules that it is played by.")
      .def_property_readonly(
          "scores", [=](const Game& self) { return to_tuple(deal_of(self).scores()); },
          "The points of players 0 and 1 that count toward the target so far, earlier deals included. Under "
          "the standard rules, cards won are added only when a deal ends.")
      .def_property_readonly(
          "is_over", [](const Game& self) { return self.is_over(); }, "Whether no action is left.")
      .def_property_readonly(
          "winner", [=](const Game& self) { return winner_of(deal_of(self).state().table); },
          "The player who has reached the target and so won the match, or None.")
      .def(
          "view", [=](const Game& self, py::handle player) { return deal_of(self).view(seat_from(player)); },
          "player"_a, "All that this player may know of the deal, and nothing else.")
      .def(
          "legal_actions", [=](const Game& self) { return to_list(deal_of(self).legal()); },
          "The actions that the player to act may take, in the order of their ids.")
      .def(
          "apply", [](Game& self, py::handle action) { self.apply(action_from(action)); }, "action"_a,
          "Takes an Action, its id or its text. An illegal one raises ValueError and changes nothing.")
      .def(
          "copy", [](const Game& self) { return self; },
          "A copy that can be played on without changing this one.");
}

std::uint64_t interruptible_perft(const Deal& deal, int depth, const Poll& poll) {
  constexpr int kQuickDepth = 5;
  poll();
  if (depth <= kQuickDepth) return perft(deal.state(), deal.rules(), depth);
  std::uint64_t sequences = 0;
  for (const int id : BitsOf(deal.legal())) {
    Deal next = deal;
    next.apply(action_with_id(id));
    sequences += interruptible_perft(next, depth - 1, poll);
  }
  return sequences;
}

ActionObject undo(Deal& deal) {
  const History& history = deal.history();
  if (history.size() == 0) throw py::value_error("no action has been taken, so there is none to take back");
  const Action last = history[history.size() - 1].action;
  Deal earlier(deal.deck(), deal.rules(), deal.state().table.dealer, deal.start_scores());
  for (int step = 0; step + 1 < history.size(); ++step) earlier.apply(history[step].action);
  deal = earlier;
  return {last};
}

void bind_deal(py::class_<Deal>& deal) {
  deal.def(py::init(&make_deal), "seed"_a = py::none(), py::kw_only(), "deck"_a = py::none(),
           "rules"_a = py::none(), "dealer"_a = 1, "scores"_a = py::make_tuple(0, 0),
           "From a seed, or a deck of 48 cards: the non-dealer's 12, the dealer's 12, the upcard, then the "
           "stock from the top.")
      .def_property_readonly(
          "dealer", [](const Deal& self) { return self.state().table.dealer; },
          "The player who dealt, 0 or 1. The other player leads to the first trick.")
      .def_property_readonly(
          "trump", [](const Deal& self) { return to_text(self.state().table.trump); },
          "The trump suit: C, D, H or S.")
      .def_property_readonly(
          "deck", [](const Deal& self) { return to_text(self.deck()); },
          "The 48 cards as they were dealt, as text that `Deal(deck=...)` takes.")
      .def_property_readonly(
          "history", [](const Deal& self) { return history_of(self.history()); },
          "Each action of this deal so far, as (player, action).")
      .def(
          "hand",
          [](const Deal& self, py::handle player) {
            return to_list(self.state().hands[seat_from(player)].held);
          },
          "player"_a, "This player's cards, the face-up ones included.")
      .def("undo", &undo, "Takes the last action back, and gives it. Raises ValueError if there is none.")
      .def(
          "perft",
          [](const Deal& self, py::handle depth) {
            const int actions = whole_number(depth, "depth", 0, History::kCapacity);
            return without_gil([copy = self, actions](const Poll& poll) {
              return interruptible_perft(copy, actions, poll);
            });
          },
          "depth"_a, "The number of sequences of exactly `depth` actions from here.")
      .def(py::self == py::self)  // NOLINT(misc-redundant-expression)
      .def("__repr__", [](const Deal& self) { return "<Deal: " + summary_of(self.state().table) + ">"; });
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): Python holds the deal
  add_play(deal, [](const Deal& self) -> const Deal& { return self; });
  add_pickle(deal, {5}, &saved_deal, &loaded_deal);
}

void bind_match(py::class_<Match>& match) {
  match
      .def(py::init(&make_match), "seed"_a = py::none(), py::kw_only(), "rules"_a = py::none(),
           "dealer"_a = 1, "scores"_a = py::make_tuple(0, 0),
           "The seed decides every deck. `dealer` deals first, and `scores` are those of players 0 and 1 at "
           "the start.")
      .def_property_readonly(
          "deal", [](const Match& self) { return self.deal(); },
          "A copy of the deal in progress, or of the last one.")
      .def_property_readonly(
          "deals", [](const Match& self) { return self.deals(); }, "Copies of all its deals so far.")
      .def(
          "__eq__",
          [](const Match& self, const Match& other) {
            return self.seed() == other.seed() && self.deals() == other.deals();
          },
          py::is_operator())
      .def("__repr__", [](const Match& self) {
        return "<Match: deal " + std::to_string(self.deals().size()) + ", " +
               summary_of(self.deal().state().table) + ">";
      });
  add_play(match, [](const Match& self) -> const Deal& { return self.deal(); });
  add_pickle(
      match, {5}, [](const Match& self) { return saved(py::int_(self.seed()), self.deals()); },
      [](const py::tuple& fields) {
        return replayed(make_match(fields[0], fields[1], fields[2], fields[3]), fields[4]);
      });
}

void bind_view(py::class_<View>& view) {
  const auto of_table = [&view](const char* name, auto read, const char* doc) {
    view.def_property_readonly(name, [read](const View& self) { return read(self.position.table); }, doc);
  };
  const auto card_if = [](bool there, Card card) { return there ? std::optional(card) : std::nullopt; };
  of_table(
      "turn",
      [](const Table& table) { return table.is_over() ? std::nullopt : std::optional<int>(table.player); },
      "The player who acts next, or None if the deal is over.");
  of_table(
      "dealer", [](const Table& table) { return table.dealer; },
      "The player who dealt, 0 or 1. The other player leads to the first trick.");
  of_table("trump", [](const Table& table) { return to_text(table.trump); }, "The trump suit: C, D, H or S.");
  of_table("trick", &trick_of, "The trick in play, from 1 to 24.");
  of_table("phase", &phase_of,
           "What comes next: a 'lead', a 'reply' to it, or the trick winner's 'meld'; or else 'over'.");
  of_table(
      "scores", [](const Table& table) { return to_tuple({table.scores[0], table.scores[1]}); },
      "The points of players 0 and 1 that count toward the target so far, earlier deals included. Under the "
      "standard rules, cards won are added only when a deal ends.");
  of_table(
      "card_points",
      [](const Table& table) { return to_tuple({table.card_points[0], table.card_points[1]}); },
      "The points of the cards that players 0 and 1 have won in this deal's tricks.");
  of_table(
      "led", [=](const Table& table) { return card_if(table.phase == Phase::kReply, table.led); },
      "The card that has been led and awaits its reply, or None.");
  of_table("is_over", [](const Table& table) { return table.is_over(); }, "Whether the deal has ended.");
  of_table("winner", &winner_of, "The player who has reached the target and so won the match, or None.");
  view.def_property_readonly(
          "player", [](const View& self) { return self.position.seat; },
          "The player whose view this is, 0 or 1.")
      .def_property_readonly(
          "rules", [](const View& self) { return self.rules; }, "The rules that the deal is played by.")
      .def_property_readonly("margin", &margin_of,
                             "This player's points less the opponent's in this deal so far, cards won "
                             "included. A margin to come is the deal's final margin less this.")
      .def_property_readonly(
          "upcard",
          [=](const View& self) { return card_if(!self.position.table.in_playoff(), self.position.upcard); },
          "The card that lies face up under the stock, or None once it has been drawn.")
      .def_property_readonly(
          "hand", [](const View& self) { return to_list(self.position.own.held); },
          "This player's cards, the face-up ones included.")
      .def_property_readonly(
          "gone", [](const View& self) { return to_list(self.position.gone - self.forgotten.guess); },
          "The cards that have been played to tricks, the card led included.")
      .def_property_readonly(
          "unseen",
          [](const View& self) {
            return to_list(self.position.unseen() + self.position.other.concealed() + self.forgotten.guess);
          },
          "The opponent's concealed cards and the face-down stock, together, and any forgotten cards.")
      .def_property_readonly(
          "history", [](const View& self) { return history_of(self.history); },
          "Each action of this deal so far, as (player, action).")
      .def_property_readonly(
          "draws",
          [](const View& self) {
            return std::vector(self.draws.begin(), self.draws.begin() + self.draw_count());
          },
          "The cards that this player has drawn from the stock, in order.")
      .def(
          "face_up",
          [](const View& self, py::handle player) {
            return to_list(
                (seat_from(player) == self.position.seat ? self.position.own : self.position.other).face_up);
          },
          "player"_a, "That player's cards that were melded or taken in the exchange, and are still held.")
      .def(
          "legal_actions", [](const View& self) { return to_list(self.legal()); },
          "The actions that this player may take, in the order of their ids. There are none out of turn.")
      .def(
          "sample", [](const View& self, py::handle seed) { return self.sample(seed_from(seed)); },
          "seed"_a = py::none(),
          "One world: a whole Deal that gives this player this view, with the unseen cards dealt at random.")
      .def(py::self == py::self)  // NOLINT(misc-redundant-expression)
      .def("__hash__", [](const View& self) { return self.position.hash() >> 2; })
      .def("__repr__", [](const View& self) {
        return "<View of player " + std::to_string(self.position.seat) + ": " +
               to_text(self.position.own.held) + "; " + summary_of(self.position.table) + ">";
      });
  add_pickle(view, {6}, &saved_view, &loaded_view);
}

}  // namespace

void bind_deals(py::module_& module) {
  auto view = public_class<View>(module, "View",
                                 "All that one player may know of a deal, history included, and nothing "
                                 "else. Agents are given this. A notebook draws it as a card table.");
  auto deal = public_class<Deal>(module, "Deal", "One deal, with every card. Agents get a `view` of it.");
  auto match =
      public_class<Match>(module, "Match", "Deals, one after another, until a player reaches the target.");
  bind_view(view);
  bind_deal(deal);
  bind_match(match);
  module.def(
      "derive_seed",
      [](py::handle seed, py::handle index) { return derive_seed(seed_from(seed), seed_from(index)); },
      "seed"_a, "index"_a);
}

}  // namespace pinochle::python
