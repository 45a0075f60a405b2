// Refereed games, the records of their deals, and the views that go to players in other processes.
#include <cstring>

#include "arena/game_in_play.hpp"
#include "binding.hpp"
#include "pinochle/notation.hpp"
#include "pinochle/text.hpp"

namespace pinochle::python {
namespace {

class Recorder {
 public:
  // `tuple.__new__` takes a fraction of the time of the class's own constructor.
  py::object operator()(const Deal& deal) const {
    std::string actions;
    for (const Event& event : deal.history())
      actions.append(actions.empty() ? "" : " ").append(to_text(event.action));
    const Takings first = deal.takings(0);
    const Takings second = deal.takings(1);
    return make_(record_,
                 py::make_tuple(deal.state().table.dealer, deal.start_scores()[0], deal.start_scores()[1],
                                to_text(deal.deck()), actions, deal.scores()[0], deal.scores()[1],
                                winner_of(deal.state().table), first.melds, second.melds, first.dixes,
                                second.dixes, first.cards, second.cards));
  }

  py::tuple operator()(GameInPlay& in_play) const {
    const PlayedGame& game = in_play.game();
    py::list deals;
    for (const Deal& deal : game.deals) deals.append((*this)(deal));
    py::object forfeit = py::none();
    if (const auto& lost = game.forfeit)
      forfeit = py::make_tuple(lost->seat, lost->reason, (*this)(lost->deal));
    const auto fields = [](const Work& work) {
      return py::make_tuple(work.searches, work.iterations, work.seconds, work.processor_seconds);
    };
    const auto& [first, second] = in_play.work();
    py::object work = py::none();
    if (first.searches + second.searches > 0) work = py::make_tuple(fields(first), fields(second));
    return py::make_tuple(deals, forfeit, py::make_tuple(game.seconds[0], game.seconds[1]),
                          py::make_tuple(game.actions[0], game.actions[1]), work);
  }

 private:
  py::object record_ = py::module_::import("pinochle_ai._common.deal_row").attr("DealRow");
  py::object make_ = py::type::of(py::tuple()).attr("__new__");
};

Deal replayed_deal(const Rules& rules, py::handle dealer, py::handle scores, py::handle deck,
                   py::handle actions) {
  Deal deal(parse_deck(text_from(deck, "a deck")), rules, seat_from(dealer, "dealer"), scores_from(scores));
  const std::string text = text_from(actions, "the actions");
  for (const std::string_view action : split(text, " ")) deal.apply(parse_action(action));
  if (!deal.is_over()) throw py::value_error("its actions end too soon");
  return deal;
}

// Between two processes of one build, a view goes as its bytes and a sum of them. A pickle takes far longer.
struct Packed {
  View view;
  std::size_t game = 0;  // among those in lockstep
  std::uint64_t seal = 0;

  std::uint64_t sum() const {
    std::array<std::uint64_t, sizeof(View) / 8> words;
    std::memcpy(words.data(), &view, sizeof words);
    std::uint64_t total = 1;
    for (const std::uint64_t word : words) total = 3 * total + word;
    return total;
  }
};

static_assert(std::is_trivially_copyable_v<Packed>);

void pack(const View& view, std::size_t game, std::string& bytes) {
  Packed packed{view, game};
  packed.seal = packed.sum();
  bytes.append(reinterpret_cast<const char*>(&packed), sizeof packed);
}

// Each with its game.
py::list unpacked_views(const py::bytes& given) {
  py::list views;
  for (auto bytes = static_cast<std::string_view>(given); !bytes.empty();
       bytes.remove_prefix(sizeof(Packed))) {
    Packed packed;
    std::memcpy(static_cast<void*>(&packed), bytes.data(), std::min(sizeof packed, bytes.size()));
    if (bytes.size() < sizeof packed || packed.seal != packed.sum())
      throw py::value_error("these views are damaged");
    views.append(py::make_tuple(packed.game, packed.view));
  }
  return views;
}

// Each action from `first` on: who took it, its text, and the cards that it laid face up.
py::list events_from(const View& view, int first) {
  py::list events;
  for (int i = std::max(first, 0); i < view.history.size(); ++i) {
    const Event& event = view.history[i];
    const bool lays = !is_play(event.action) && event.action != Action::kExchange;
    events.append(py::make_tuple(event.player, to_text(event.action),
                                 to_text(lays ? event.revealed : Cards()),
                                 view.rules.leads_to_draw(event.action)));
  }
  return events;
}

// Games between two sides, all in progress at once. A side is an Agent, or for an outsider whether they hear
// how each deal ends.
class Lockstep {
 public:
  // The first side's seat, the seeds of the decks and of each seat's agent, and any given first deck.
  using Game = std::tuple<int, std::array<std::uint64_t, 3>, std::optional<std::string>>;

  Lockstep(const std::array<py::object, 2>& sides, const std::vector<Game>& games, const Rules& rules,
           int dealer, Scores scores, bool whole_match) {
    std::array<GameInPlay::Seat, 2> by_side;
    for (const int side : {0, 1}) {
      if (py::isinstance<AgentObject>(sides[side])) {
        by_side[side].agent = sides[side].cast<AgentObject>();
      } else {
        by_side[side].hears_endings = sides[side].cast<bool>();
      }
    }
    games_in_play_.reserve(games.size());
    for (const auto& [first_seat, seeds, deck] : games) {
      check_seat(first_seat, "a seat");
      std::array seats = {by_side[first_seat], by_side[first_seat ^ 1]};
      for (const int seat : {0, 1}) {
        if (std::optional<Agent>& agent = seats[seat].agent) agent = agent->with_seed(seeds[1 + seat]);
      }
      games_in_play_.emplace_back(deck ? Match(parse_deck(*deck), seeds[0], rules, dealer, scores)
                                       : Match(seeds[0], rules, dealer, scores),
                                  std::move(seats), whole_match);
      first_seats_.push_back(first_seat);
    }
  }

  // The packed views that wait for each side. Both are empty at the end.
  py::tuple advance() {
    const Busy busy(busy_);
    std::array<std::string, 2> views;
    waiting_ = {};
    without_gil([&](const Poll& poll) {
      const std::vector<std::optional<int>> wanted =
          GameInPlay::advance_all(games_in_play_, first_seats_, poll);
      for (std::size_t game = 0; game < games_in_play_.size(); ++game) {
        const std::optional<int> seat = wanted[game];
        if (!seat) continue;
        waiting_[*seat ^ first_seats_[game]].push_back(game);
        pack(games_in_play_[game].view(*seat), game, views[*seat ^ first_seats_[game]]);
      }
    });
    return py::make_tuple(py::bytes(views[0]), py::bytes(views[1]));
  }

  // For each of the side's views an action's id, or the reason for which it gives up that game.
  void answer(int side, const py::list& answers) {
    const Busy busy(busy_);
    const std::vector<std::size_t> games = std::exchange(waiting_.at(side), {});
    if (answers.size() != games.size()) throw py::value_error("one answer for each view");
    for (std::size_t i = 0; i < games.size(); ++i) {
      const int seat = side ^ first_seats_[games[i]];
      if (py::isinstance<py::str>(answers[i])) {
        games_in_play_[games[i]].resign(seat, answers[i].cast<std::string>());
      } else {
        games_in_play_[games[i]].answer(seat, action_from(answers[i]));
      }
    }
  }

  void resign(int side, const std::string& reason) {
    const Busy busy(busy_);
    check_seat(side, "a side");
    for (std::size_t game = 0; game < games_in_play_.size(); ++game)
      games_in_play_[game].resign(side ^ first_seats_[game], reason);
  }

  py::list games() {
    const Busy busy(busy_);
    const Recorder record;
    py::list rows;
    for (GameInPlay& in_play : games_in_play_) rows.append(record(in_play));
    return rows;
  }

 private:
  std::vector<GameInPlay> games_in_play_;
  std::vector<int> first_seats_;
  std::array<std::vector<std::size_t>, 2> waiting_;  // by side
  bool busy_ = false;
};

}  // namespace

void bind_games(py::module_& module) {
  module.def("record", [](const Deal& deal) { return Recorder()(deal); }, "deal"_a);
  module.def("replayed_deal", &replayed_deal);
  module.def("packed_view", [](const View& view) {
    std::string bytes;
    pack(view, 0, bytes);
    return py::bytes(bytes);
  });
  module.def("unpacked_views", &unpacked_views);
  module.def("events_from", &events_from);
  py::class_<Lockstep>(module, "Lockstep")
      .def(py::init<const std::array<py::object, 2>&, const std::vector<Lockstep::Game>&, const Rules&, int,
                    Scores, bool>())
      .def("advance", &Lockstep::advance)
      .def("answer", &Lockstep::answer)
      .def("resign", &Lockstep::resign)
      .def("games", &Lockstep::games);
}

}  // namespace pinochle::python
