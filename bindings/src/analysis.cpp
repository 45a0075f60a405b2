// Typed positions, records, what-ifs, outlooks, and the hooks that draw deals in a notebook.

#include "analysis/outlook.hpp"
#include "analysis/what_if.hpp"
#include "arrays.hpp"
#include "binding.hpp"
#include "networks/weights.hpp"
#include "pinochle/notation.hpp"
#include "pinochle/position_text.hpp"
#include "pinochle/record_text.hpp"
#include "pinochle/search/pinochle_game.hpp"

namespace pinochle::python {
namespace {

constexpr int kMostWorlds = 1'000'000;

// Calls Python, so the GIL must be held.
class PythonPlayer final : public Player {
 public:
  explicit PythonPlayer(py::object agent) : agent_(std::move(agent)) {}

  About about() const override { return {"python"}; }
  Action act(const Turn& turn) const override {
    const Action action = action_from(agent_.attr("act")(View(turn.view)));
    if ((turn.view.legal() & bit_of(action)) != 0) return action;
    throw py::value_error("the agent chose " + to_text(action) + ", which is not legal in " +
                          position_text(turn.view));
  }

 private:
  py::object agent_;
};

// A side is a built-in agent, or a function that makes a Python one from a seed.
std::function<Agent(std::uint64_t)> maker_of(py::handle side, const Rules& rules) {
  if (!py::isinstance<AgentObject>(side))
    return [side](std::uint64_t seed) { return Agent(std::make_shared<PythonPlayer>(side(seed))); };
  const Agent& agent = side.cast<const AgentObject&>();
  warn_of_other_rules(agent, rules);
  return [agent](std::uint64_t seed) { return agent.with_seed(seed); };
}

py::tuple endings_of(py::handle start, const py::list& forced, py::handle agent, py::handle opponent,
                     py::handle worlds, py::handle seed, bool less_luck) {
  if (!py::isinstance<Deal>(start) && !py::isinstance<View>(start))
    wrong_type(start, "the start of a what-if", "a View or a Deal");
  std::vector<Action> actions;
  for (const py::handle action : forced) actions.push_back(action_from(action));
  const std::uint64_t luck = seed_from(seed);
  const auto rules = start.attr("rules").cast<Rules>();
  const std::shared_ptr<const Weights> model = less_luck ? shipped_weights() : nullptr;
  const Sides sides = {{maker_of(agent, rules), maker_of(opponent, rules)}, model.get()};
  const auto play_from = [&](const auto& copy, const auto& among) {
    const auto play = [&](const Poll& poll) { return what_if(copy, actions, sides, among, luck, poll); };
    const bool built_in = py::isinstance<AgentObject>(agent) && py::isinstance<AgentObject>(opponent);
    return built_in ? without_gil(play) : play(nullptr);
  };
  const auto count = [&] { return whole_number(worlds, "worlds", 1, kMostWorlds); };
  const auto endings = py::isinstance<Deal>(start) ? play_from(start.cast<Deal>(), count())
                       : py::isinstance<py::list>(worlds)
                           ? play_from(start.cast<View>(), list_from<Deal>(worlds, "worlds", "Deal"))
                           : play_from(start.cast<View>(), count());
  const std::size_t played = endings.front().size();
  auto figures = array_of<double>(played, endings.size(), 6);
  auto declared = array_of<Actions>(played, endings.size(), 2);
  for (std::size_t world = 0; world < played; ++world) {
    for (std::size_t action = 0; action < endings.size(); ++action) {
      const Ending& ending = endings[action][world];
      figures.mutable_at(world, action, 0) = ending.margin;
      figures.mutable_at(world, action, 1) = ending.win_chance;
      std::ranges::copy(ending.parts, figures.mutable_data(world, action, 2));
      std::ranges::copy(ending.declared, declared.mutable_data(world, action, 0));
    }
  }
  return py::make_tuple(figures, declared);
}

// As a search for the match judges the value network's estimate.
double win_chance(const View& view, double to_come) {
  const PinochleGame match(view.rules, Objective::kMatch);
  const int seat = view.position.seat;
  return match.shown(
      reward_for(seat, match.estimate(view.position.table, reward_for(seat, static_cast<float>(to_come)))));
}

py::list melds_of(const View& view, int seat) {
  const Position& position = view.position;
  py::list melds;
  for (const auto& [meld, copies] :
       laid_melds(seat == position.seat ? position.own : position.other, position.table.trump))
    melds.append(py::make_tuple(ActionObject{meld}, to_list(copies)));
  return melds;
}

py::tuple outlook_of(const View& view, const AgentObject& agent, bool infer, py::handle worlds,
                     py::handle seed) {
  if (!agent.weights()) throw py::value_error("an outlook needs an agent with networks");
  const int count = whole_number(worlds, "worlds", 1, kMostWorlds);
  const std::uint64_t luck = seed_from(seed);
  const Outlook found = without_gil(
      [&](const Poll& poll) { return outlook(view, *agent.weights(), infer, count, luck, poll); });
  py::list melds;
  for (const MeldOutlook& meld : found.melds)
    melds.append(py::make_tuple(ActionObject{meld.meld}, to_list(meld.lacking), meld.drawn, meld.declared));
  return py::make_tuple(melds, found.concealed);
}

ActionObject best_other_than(const View& view, py::handle action, py::handle seed) {
  const Action barred = action_from(action);
  const std::uint64_t luck = seed_from(seed);
  const std::shared_ptr<const Model> model = shipped_weights();
  return {without_gil([&](const Poll& poll) { return best_other(view, barred, model, luck, poll); })};
}

}  // namespace

void bind_analysis_tools(py::module_& module) {
  module.def(
      "parse_position", [](py::handle text) { return parse_position(text_from(text, "a position")); },
      "text"_a,
      "The View of a position as someone at the table knows it: 'hand=AS TS ...; upcard=9H; led=QS'.");
  add_method(module.attr("View"), "to_text", &position_text,
             "The position of the player to act on one line, without its history, for parse_position.");
  module.def(
      "parse_record",
      [](py::handle text) {
        return without_gil(
            [typed = text_from(text, "a record")](const Poll& /*poll*/) { return parse_record(typed); });
      },
      "text"_a, "A View for each deal of a game that one player wrote down, where its record stops.");
  add_method(module.attr("View"), "to_record", &record_text,
             "The deal so far as this player saw it, trick by trick, for parse_record.");
  module.def("declarations_in", [](const std::string& text, const View& view) {
    py::list actions;
    for (const Action action : parse_declarations(text, view.position.table.trump, view.rules))
      actions.append(ActionObject{action});
    return actions;
  });
  module.def("forgotten_in", [](const View& view) { return view.forgotten.guess.size(); });
  module.def("guessed", [](const View& view, py::handle seed) { return view.guessed(seed_from(seed)); });
  for (const char* name : {"View", "Deal", "Match", "Analysis"}) {
    add_method(module.attr(name), "_repr_html_", [](py::handle self) {
      return py::module_::import("pinochle_ai._analysis.drawing").attr("picture")(self);
    });
  }
  module.def("what_if_endings", &endings_of);
  module.def("win_chance", &win_chance);
  module.def("laid_melds", &melds_of);
  module.def("meld_points", [](const Rules& rules, py::handle meld, py::handle trump) {
    const Action action = action_from(meld);
    return is_play(action) ? 0 : rules.points(action, parse_suit(text_from(trump, "trump")));
  });
  module.def("outlook", &outlook_of);
  module.def("best_other", &best_other_than);
}

}  // namespace pinochle::python
