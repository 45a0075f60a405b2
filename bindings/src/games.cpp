// Refereed games, and the records of their deals.
#include "binding.hpp"
#include "pinochle/notation.hpp"
#include "pinochle/search/referee.hpp"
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

  py::tuple operator()(const PlayedGame& game) const {
    py::list deals;
    for (const Deal& deal : game.deals) deals.append((*this)(deal));
    py::object forfeit = py::none();
    if (const auto& lost = game.forfeit)
      forfeit = py::make_tuple(lost->seat, lost->reason, (*this)(lost->deal));
    return py::make_tuple(deals, forfeit, py::make_tuple(game.seconds[0], game.seconds[1]),
                          py::make_tuple(game.actions[0], game.actions[1]));
  }

 private:
  py::object record_ = py::module_::import("pinochle_ai._deal_row").attr("DealRow");
  py::object make_ = py::type::of(py::tuple()).attr("__new__");
};

// The record that a stored deal's deck and actions lead to.
py::object replayed_record(const Rules& rules, py::handle dealer, py::handle scores, py::handle deck,
                           py::handle actions) {
  Deal deal(parse_deck(text_from(deck, "a deck")), rules, seat_from(dealer, "dealer"), scores_from(scores));
  const std::string text = text_from(actions, "the actions");
  for (const std::string_view action : split(text, " ")) deal.apply(parse_action(action));
  if (!deal.is_over()) throw py::value_error("its actions end too soon");
  return Recorder()(deal);
}

// A Python function from a view to an action's id, or to the reason for which it gives up.
class Callback final : public Player {
 public:
  Callback(py::handle function, WithoutGil& released) : function_(function), released_(released) {}

  About about() const override { return {"python"}; }

  Action act(const Turn& turn) const override {
    Action action = Action::kPass;
    released_.with_gil([&] {
      const py::object answer = function_(View(turn.view));
      if (py::isinstance<py::str>(answer)) throw Resignation(answer.cast<std::string>());
      action = action_from(answer);
    });
    return action;
  }

 private:
  py::handle function_;
  WithoutGil& released_;
};

// Each seat is an Agent or a callback. A game's seeds are of the decks, and then of each seat's agent.
py::list play_games(const std::array<py::object, 2>& seats,
                    const std::vector<std::array<std::uint64_t, 3>>& seeds, const Rules& rules, int dealer,
                    Scores scores, bool whole_match) {
  std::array<std::optional<Agent>, 2> built_in;
  for (const int seat : {0, 1}) {
    if (py::isinstance<AgentObject>(seats[seat])) built_in[seat] = seats[seat].cast<AgentObject>();
  }
  const Recorder record;
  py::list rows;
  // A whole batch of Deals at once would outgrow the cache, and have the heap grow and shrink each time.
  constexpr std::size_t kGamesAtOnce = 64;
  std::vector<PlayedGame> games;
  {
    WithoutGil released;
    const Poll poll = released.interrupt_poll();
    const auto seated = [&](int seat, std::uint64_t seed) {
      const std::optional<Agent>& agent = built_in[seat];
      return agent ? agent->with_seed(seed) : Agent(std::make_shared<Callback>(seats[seat], released));
    };
    for (std::size_t index = 0; index < seeds.size(); ++index) {
      const auto& [decks, first, second] = seeds[index];
      games.push_back(play_game(Match(decks, rules, dealer, scores), {seated(0, first), seated(1, second)},
                                whole_match, poll));
      if (games.size() < kGamesAtOnce && index + 1 < seeds.size()) continue;
      released.with_gil([&] {
        for (const PlayedGame& game : games) rows.append(record(game));
      });
      games.clear();
    }
  }
  return rows;
}

}  // namespace

void bind_games(py::module_& module) {
  module.def("record", [](const Deal& deal) { return Recorder()(deal); }, "deal"_a);
  module.def("replayed_record", &replayed_record);
  module.def("play_games", &play_games, "seats"_a, "seeds"_a, py::kw_only(), "rules"_a, "dealer"_a,
             "scores"_a, "whole_match"_a);
}

}  // namespace pinochle::python
