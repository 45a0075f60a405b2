// Agent, its analyses, and games between built-in agents.
#include <set>

#include "binding.hpp"
#include "pinochle/learn/weights.hpp"
#include "pinochle/notation.hpp"
#include "pinochle/search/objective.hpp"
#include "pinochle/search/referee.hpp"
#include "pinochle/text.hpp"

namespace pinochle::python {
namespace {

// `locate` is a Python function from the option `weights` to a path.
AgentObject located_agent(py::handle spec, py::handle seed, const py::object& locate) {
  std::string file;
  const Agent agent =
      Agent::located(text_from(spec, "an agent's spec"), seed_from(seed), [&](const std::string& named) {
        return file = py::bytes(py::module_::import("os").attr("fsencode")(locate(named)));
      });
  // A tournament hears this way which built-in agents a user's agent is made of.
  if (PySys_Audit("pinochle_ai.Agent", "siyz", std::string(agent.name()).c_str(), agent.behaviour(),
                  file.c_str(), agent.weights() ? agent.weights()->checksum.c_str() : nullptr) != 0)
    throw py::error_already_set();
  return {agent, file, seed.is_none()};
}

AgentObject make_agent(py::handle spec, py::handle seed) {
  return located_agent(spec, seed, py::module_::import("pinochle_ai._engine").attr("weights_file"));
}

py::object checksum_of(const Agent& agent) {
  return agent.weights() ? py::object(py::str(agent.weights()->checksum)) : py::none();
}

py::tuple saved_agent(const AgentObject& agent) {
  return py::make_tuple(agent.spec(), agent.seed(), checksum_of(agent), agent.seed_was_drawn);
}

AgentObject loaded_agent(const py::tuple& fields) {
  AgentObject agent = make_agent(fields[0], fields[1]);
  if (fields.size() == 2) return agent;
  if (!py::isinstance<py::bool_>(fields[3])) throw py::value_error("this pickle is damaged");
  if (!checksum_of(agent).equal(fields[2])) {
    throw py::value_error(
        py::str("the weights of {} have changed since it was pickled: their checksum is {}, not {}")
            .format(agent.spec(false), checksum_of(agent), fields[2]));
  }
  agent.seed_was_drawn = fields[3].cast<bool>();
  return agent;
}

// Calls `on_view` or `on_deal`, whichever fits what was given.
template <class OnView, class OnDeal>
auto ask(const Agent& agent, py::handle seen, OnView on_view, OnDeal on_deal) {
  if (py::isinstance<Deal>(seen)) {
    const auto deal = seen.cast<Deal>();  // a copy, as another thread may play on
    warn_of_other_rules(agent, deal.rules());
    return without_gil([&](const Poll& poll) { return on_deal(deal, poll); });
  }
  if (!py::isinstance<View>(seen))
    wrong_type(seen, "what an agent is shown", "a View, from deal.view(player)");
  const auto& view = seen.cast<const View&>();
  warn_of_other_rules(agent, view.rules);
  return without_gil([&](const Poll& poll) { return on_view(view, poll); });
}

ActionObject act(const AgentObject& agent, py::handle seen) {
  return {ask(
      agent, seen, [&](const View& view, const Poll& poll) { return agent.act(view, poll); },
      [&](const Deal& deal, const Poll& poll) { return agent.cheat(deal, poll); })};
}

Analysis analyse(const AgentObject& agent, py::handle seen) {
  return ask(
      agent, seen, [&](const View& view, const Poll& poll) { return agent.analyse(view, poll); },
      [&](const Deal& deal, const Poll& poll) { return agent.analyse_cheating(deal, poll); });
}

py::dict agent_options(const AgentObject& agent) {
  py::dict values;
  for (const Agent::OptionInfo& option : agent.options())
    values[py::str(option.name)] = to_python(option.value);
  if (agent.weights()) values["checksum"] = agent.weights()->checksum;
  return values;
}

py::list catalogue() {
  py::list agents;
  for (const std::string& name : Agent::names()) {
    py::list options;
    for (const Agent::OptionInfo& option : Agent::defaults(name)) {
      options.append(py::make_tuple(option.name, Options::text(option.value), option.allowed, option.help));
    }
    agents.append(py::make_tuple(name, Agent::summary(name), options));
  }
  return agents;
}

py::tuple record(const Deal& deal) {
  std::string actions;
  for (const Event& event : deal.history())
    actions.append(actions.empty() ? "" : " ").append(to_text(event.action));
  const Takings first = deal.takings(0);
  const Takings second = deal.takings(1);
  return py::make_tuple(deal.state().table.dealer, deal.start_scores()[0], deal.start_scores()[1],
                        to_text(deal.deck()), actions, deal.scores()[0], deal.scores()[1],
                        winner_of(deal.state().table), first.melds, second.melds, first.dixes, second.dixes,
                        first.cards, second.cards);
}

// The record that a stored deal's deck and actions lead to.
py::tuple replayed_record(const Rules& rules, py::handle dealer, py::handle scores, py::handle deck,
                          py::handle actions) {
  Deal deal(parse_deck(text_from(deck, "a deck")), rules, seat_from(dealer, "dealer"), scores_from(scores));
  const std::string text = text_from(actions, "the actions");
  for (const std::string_view action : split(text, " ")) deal.apply(parse_action(action));
  if (!deal.is_over()) throw py::value_error("its actions end too soon");
  return record(deal);
}

py::list play_games(const std::pair<AgentObject, AgentObject>& agents,
                    const std::vector<std::array<std::uint64_t, 3>>& seeds, const Rules& rules, int dealer,
                    Scores scores, bool whole_match) {
  const auto games = without_gil([&](const Poll& poll) {
    std::vector<std::vector<TimedDeal>> played;
    played.reserve(seeds.size());
    for (const auto& [decks, first, second] : seeds) {
      played.push_back(play_game(Match(decks, rules, dealer, scores),
                                 {agents.first.with_seed(first), agents.second.with_seed(second)},
                                 whole_match, poll));
    }
    return played;
  });
  py::list rows;
  for (const std::vector<TimedDeal>& game : games) {
    py::list deals;
    for (const auto& [deal, seconds, actions] : game)
      deals.append(
          py::make_tuple(record(deal), py::make_tuple(seconds[0], seconds[1], actions[0], actions[1])));
    rows.append(deals);
  }
  return rows;
}

py::str describe_value(const ActionValue& value) {
  return py::str("{} {:.4g} ± {:.2g} ({} visits)")
      .format(to_text(value.action), value.value, value.error, value.visits);
}

template <class Number>
Number pickled_number(py::handle value) {
  try {
    return value.cast<Number>();
  } catch (const py::cast_error&) {
    throw py::value_error("this pickle is damaged");
  }
}

py::tuple saved_value(const ActionValue& value) {
  return py::make_tuple(id_of(value.action), value.value, value.error, value.visits);
}

ActionValue loaded_value(const py::tuple& fields) {
  return {action_from(fields[0]), pickled_number<double>(fields[1]), pickled_number<double>(fields[2]),
          pickled_number<std::int64_t>(fields[3])};
}

py::tuple saved_analysis(const Analysis& analysis) {
  return py::make_tuple(id_of(analysis.best), analysis.actions, analysis.iterations, analysis.moves,
                        analysis.nodes, analysis.depth, analysis.seconds);
}

Analysis loaded_analysis(const py::tuple& fields) {
  std::vector<ActionValue> actions;
  for (const py::handle value : fields[1]) {
    if (!py::isinstance<ActionValue>(value)) throw py::value_error("this pickle is damaged");
    actions.push_back(value.cast<ActionValue>());
  }
  return {action_from(fields[0]),
          actions,
          pickled_number<std::int64_t>(fields[2]),
          pickled_number<std::int64_t>(fields[3]),
          pickled_number<std::int64_t>(fields[4]),
          pickled_number<int>(fields[5]),
          pickled_number<double>(fields[6])};
}

void bind_analysis(py::module_& module) {
  auto value = public_class<ActionValue>(module, "ActionValue", "What a search found out about one action.");
  value
      .def_property_readonly(
          "action", [](const ActionValue& self) { return ActionObject{self.action}; }, "A legal one.")
      .def_readonly("value", &ActionValue::value,
                    "The mover's final margin in this deal, in points, or under objective=match their chance "
                    "to win. NaN if never tried.")
      .def_readonly("error", &ActionValue::error,
                    "Its standard error: 0 if nothing was sampled, infinite if there is too little to tell.")
      .def_readonly("visits", &ActionValue::visits, "How many iterations began with it.")
      .def("__repr__",
           [](const ActionValue& self) { return py::str("<ActionValue: {}>").format(describe_value(self)); });
  add_pickle(value, {4}, &saved_value, &loaded_value);

  auto analysis =
      public_class<Analysis>(module, "Analysis", "What a search found out about each legal action.");
  analysis
      .def_property_readonly(
          "best", [](const Analysis& self) { return ActionObject{self.best}; }, "What it would play.")
      .def_property_readonly(
          "actions", [](const Analysis& self) { return self.actions; }, "The best first, then by value.")
      .def_readonly("iterations", &Analysis::iterations, "Of all its threads.")
      .def_readonly("moves", &Analysis::moves, "Simulated, in trees and rollouts.")
      .def_readonly("nodes", &Analysis::nodes, "In its trees, of 32 bytes each.")
      .def_readonly("depth", &Analysis::depth, "Of the longest path in a tree, in actions.")
      .def_readonly("seconds", &Analysis::seconds, "By the wall clock.")
      .def("__repr__", [](const Analysis& self) {
        py::list lines;
        for (const ActionValue& one : self.actions) lines.append(describe_value(one));
        return py::str("<Analysis of {} iterations, depth {}, {:.3g} s:\n  {}>")
            .format(self.iterations, self.depth, self.seconds, py::str("\n  ").attr("join")(lines));
      });
  add_pickle(analysis, {7}, &saved_analysis, &loaded_analysis);
}

}  // namespace

std::shared_ptr<const Weights> shipped_weights() {
  return make_agent(py::str("policy"), py::int_(0)).weights();
}

void warn_of_other_rules(const Agent& agent, const Rules& rules) {
  if (!agent.weights() || without_target(agent.weights()->rules) == without_target(rules)) return;
  static std::set<std::string> said;  // guarded by the GIL
  const std::string warning = "the networks were trained for the rules " + agent.weights()->rules.spec() +
                              ", not " + rules.spec() + "; `pinochle train --rules` makes fitting ones";
  if (said.insert(warning).second && PyErr_WarnEx(PyExc_UserWarning, warning.c_str(), 1) != 0)
    throw py::error_already_set();
}

void bind_agents(py::module_& module) {
  bind_analysis(module);
  auto agent =
      public_class<AgentObject>(module, "Agent",
                                "A built-in agent. Under an iteration budget its move depends on its "
                                "options, its seed and the view alone. Threads may share it.");
  agent.def(py::init(&make_agent), "spec"_a, "seed"_a = py::none())
      .def_property_readonly(
          "name", [](const AgentObject& self) { return self.name(); }, "Without its options.")
      .def_property_readonly(
          "spec", [](const AgentObject& self) { return self.spec(); }, "With every option.")
      .def_property_readonly(
          "seed", [](const AgentObject& self) { return self.seed(); }, "The one given, or drawn.")
      .def_property_readonly("options", &agent_options,
                             "Every option's value, and the checksum of any weights.")
      .def_property_readonly(
          "cheats", [](const AgentObject& self) { return self.cheats(); },
          "Only `oracle` does. It takes the Deal instead of a view.")
      .def("act", &act, "view"_a, "Its choice among the view's legal actions.")
      .def("analyse", &analyse, "view"_a, "Each legal action's value, error and visits.")
      .def("__repr__", [](const AgentObject& self) {
        return py::str("<Agent {}, seed {}{}>")
            .format(self.spec(false), self.seed(), self.cheats() ? ", cheats" : "");
      });
  agent.def_static("_located", &located_agent)
      .def_property_readonly("_behaviour", [](const AgentObject& self) { return self.behaviour(); })
      .def_property_readonly("_weights_file",
                             [](const AgentObject& self) { return py::bytes(self.weights_file); })
      .def_readonly("_seed_was_drawn", &AgentObject::seed_was_drawn)
      .def("_with_seed", [](const AgentObject& self, std::uint64_t seed) {
        return AgentObject{self.with_seed(seed), self.weights_file};
      });
  add_pickle(agent, {2, 4}, &saved_agent, &loaded_agent);
  module.def("agent_catalogue", &catalogue);
  module.def("record", &record, "deal"_a);
  module.def(
      "warn_of_other_rules",
      [](const AgentObject& self, const Rules& rules) { warn_of_other_rules(self, rules); }, "agent"_a,
      "rules"_a);
  module.def("replayed_record", &replayed_record);
  module.def("play_games", &play_games, "agents"_a, "seeds"_a, py::kw_only(), "rules"_a, "dealer"_a,
             "scores"_a, "whole_match"_a);
}

}  // namespace pinochle::python
