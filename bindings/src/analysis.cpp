// Typed positions, what-ifs, outlooks, and the hooks that draw deals in a notebook.
#include "analysis/outlook.hpp"
#include "analysis/what_if.hpp"
#include "binding.hpp"
#include "pinochle/position_text.hpp"
#include "pinochle/search/objective.hpp"

namespace pinochle::python {
namespace {

constexpr int kMostWorlds = 1'000'000;

py::list endings_of(py::handle start, const py::list& forced, const AgentObject& agent,
                    const AgentObject& opponent, py::handle worlds, py::handle seed) {
  if (!py::isinstance<Deal>(start) && !py::isinstance<View>(start))
    wrong_type(start, "the start of a what-if", "a View or a Deal");
  std::vector<Action> actions;
  for (const py::handle action : forced) actions.push_back(action_from(action));
  const int count = whole_number(worlds, "worlds", 1, kMostWorlds);
  const std::uint64_t luck = seed_from(seed);
  const Sides sides = {agent, opponent};
  for (const Agent& side : sides) warn_of_other_rules(side, start.attr("rules").cast<Rules>());
  const auto endings = py::isinstance<Deal>(start)
                           ? without_gil([&, deal = start.cast<Deal>()](const Poll& poll) {
                               return what_if(deal, actions, sides, count, luck, poll);
                             })
                           : without_gil([&, view = start.cast<View>()](const Poll& poll) {
                               return what_if(view, actions, sides, count, luck, poll);
                             });
  py::list by_action;
  for (const std::vector<Ending>& by_world : endings) {
    py::list margins;
    py::list chances;
    for (const Ending& ending : by_world) {
      margins.append(ending.margin);
      chances.append(ending.win_chance);
    }
    by_action.append(py::make_tuple(margins, chances));
  }
  return by_action;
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

int lead_in_deal(const View& view) {
  const int first =
      margin_so_far(view.position.table, view.rules) - view.start_scores[0] + view.start_scores[1];
  return view.position.seat == 0 ? first : -first;
}

}  // namespace

void bind_analysis_tools(py::module_& module) {
  module.def(
      "parse_position", [](py::handle text) { return parse_position(text_from(text, "a position")); },
      "text"_a,
      "The View of a position as someone at the table knows it: 'hand=AS TS ...; upcard=9H; led=QS'.");
  add_method(module.attr("View"), "to_text", &position_text,
             "The position of the player to act on one line, without its history, for parse_position.");
  for (const char* name : {"View", "Deal", "Match"}) {
    add_method(module.attr(name), "_repr_html_", [](py::handle self) {
      return py::module_::import("pinochle_ai._analysis.drawing").attr("picture")(self);
    });
  }
  module.def("what_if_endings", &endings_of);
  module.def("outlook", &outlook_of);
  module.def("lead_in_deal", &lead_in_deal);
}

}  // namespace pinochle::python
