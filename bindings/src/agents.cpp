// Agent and its analyses.
#include <limits>
#include <set>

#include "agents/many_roots.hpp"
#include "arrays.hpp"
#include "networks/large_evaluator.hpp"
#include "pinochle/notation.hpp"
#include "pinochle/search/objective.hpp"

namespace pinochle::python {
namespace {

// `locate` is a Python function from the option `weights` to a path.
AgentObject located_agent(py::handle spec, py::handle seed, const py::object& locate) {
  std::string file;
  const Agent agent =
      Agent::located(text_from(spec, "an agent's spec"), seed_from(seed), [&](const std::string& named) {
        return file = py::bytes(py::module_::import("os").attr("fsencode")(locate(named)));
      });
  return {agent, file, seed.is_none()};
}

AgentObject make_agent(py::handle spec, py::handle seed) {
  return located_agent(spec, seed, py::module_::import("pinochle_ai._engine").attr("weights_file"));
}

py::object checksum_of(const Agent& agent) {
  return agent.weights() ? py::object(py::str(agent.weights()->checksum)) : py::none();
}

py::dict agent_options(const AgentObject& agent);

py::tuple saved_agent(const AgentObject& agent) {
  return py::make_tuple(agent.spec(), agent.seed(), checksum_of(agent), agent.seed_was_drawn);
}

// A pickle of release 0.1 may name `recall`. At 0 it meant the belief network alone, as `particles=0` does.
std::string without_recall(const std::string& text) {
  const Spec spec = Spec::parse(text);
  if (!spec.sets("recall")) return text;
  const bool had_none = text.find(",recall=0,") != std::string::npos || !spec.sets("particles");
  std::string kept;
  for (const auto& [name, value] : Spec::settings_as_typed(text.substr(text.find(':') + 1))) {
    if (name == "recall" && had_none) kept += ",particles=0";
    if (name != "recall" && !(name == "particles" && had_none))
      kept.append(",").append(name).append("=").append(value);
  }
  return spec.name + ":" + kept.substr(std::min<std::size_t>(1, kept.size()));
}

AgentObject loaded_agent(const py::tuple& fields) {
  AgentObject agent = make_agent(py::str(without_recall(text_from(fields[0], "an agent's spec"))), fields[1]);
  // The default weights may have moved on, but the earlier ones are still there by name.
  if (agent.weights() && py::len(agent_options(agent)["weights"]) == 0) {
    for (const auto& [name, file] : std::span(Weights::kShipped).first(Weights::kShipped.size() - 1)) {
      const std::string weights = "weights=" + std::string(name);
      if (fields.size() > 2 &&
          !checksum_of(make_agent(py::str("policy:" + weights), fields[1])).equal(fields[2]))
        continue;
      std::string spec = agent.spec(false);
      spec.append(spec.find(':') == std::string::npos ? ":" : ",").append(weights);
      agent = make_agent(py::str(spec), fields[1]);
      break;
    }
  }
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

py::list act_batch(const AgentObject& agent, py::handle views) {
  if (!py::isinstance<py::iterable>(views) || py::isinstance<py::str>(views))
    wrong_type(views, "views", "a list of Views");
  py::list actions;
  const py::list given(py::reinterpret_borrow<py::object>(views));
  if (!std::all_of(given.begin(), given.end(), [](py::handle one) { return py::isinstance<View>(one); })) {
    for (const py::handle seen : given) actions.append(act(agent, seen));
    return actions;
  }
  const auto copies = given.cast<std::vector<View>>();
  for (const View& view : copies) warn_of_other_rules(agent, view.rules);
  for (const Action action : without_gil([&](const Poll& poll) { return agent.act_batch(copies, poll); }))
    actions.append(ActionObject{action});
  return actions;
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

// As bytes, since a path in a value need not be Unicode.
py::list split_options(const py::bytes& text) {
  py::list settings;
  for (const auto& [name, value] : Spec::settings_as_typed(std::string(text)))
    settings.append(py::make_tuple(py::bytes(name), py::bytes(value)));
  return settings;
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
                        analysis.nodes, analysis.depth, analysis.seconds, analysis.policy, analysis.margin);
}

Analysis loaded_analysis(const py::tuple& fields) {
  std::vector<ActionValue> actions;
  for (const py::handle value : fields[1]) {
    if (!py::isinstance<ActionValue>(value)) throw py::value_error("this pickle is damaged");
    actions.push_back(value.cast<ActionValue>());
  }
  Analysis analysis = {action_from(fields[0]),
                       actions,
                       pickled_number<std::int64_t>(fields[2]),
                       pickled_number<std::int64_t>(fields[3]),
                       pickled_number<std::int64_t>(fields[4]),
                       pickled_number<int>(fields[5]),
                       pickled_number<double>(fields[6])};
  if (fields.size() > 7) {
    analysis.policy = pickled_number<decltype(analysis.policy)>(fields[7]);
    analysis.margin = pickled_number<double>(fields[8]);
  } else {
    analysis.policy[id_of(analysis.best)] = 1;
    analysis.margin = std::numeric_limits<double>::quiet_NaN();
  }
  return analysis;
}

void bind_analysis(py::module_& module) {
  auto value = public_class<ActionValue>(module, "ActionValue", "What a search found out about one action.");
  value
      .def_property_readonly(
          "action", [](const ActionValue& self) { return ActionObject{self.action}; },
          "The legal action that these figures are for.")
      .def_readonly("value", &ActionValue::value,
                    "The mover's final margin in this deal, in points, or under objective=match their chance "
                    "to win. NaN if never tried.")
      .def_readonly("error", &ActionValue::error,
                    "Its standard error: 0 if nothing was sampled, infinite if there is too little to tell.")
      .def_readonly("visits", &ActionValue::visits, "How many iterations began with it.")
      .def("__repr__",
           [](const ActionValue& self) { return py::str("<ActionValue: {}>").format(describe_value(self)); });
  add_pickle(value, {4}, &saved_value, &loaded_value);

  auto analysis = public_class<Analysis>(
      module, "Analysis", "What a search found out about each legal action. A notebook shows it as a table.");
  analysis
      .def_property_readonly(
          "best", [](const Analysis& self) { return ActionObject{self.best}; },
          "The action that the agent would take.")
      .def_property_readonly(
          "actions", [](const Analysis& self) { return self.actions; },
          "What it found for each legal action: the best one first, and then by value.")
      .def_property_readonly(
          "policy", [](const Analysis& self) { return py::array_t<float>(kActions, self.policy.data()); },
          "(42,), by action id: the search's improved policy, as a target for a learner.")
      .def_property_readonly(
          "values",
          [](const Analysis& self) { return py::array_t<float>(kActions, values_to_come(self).data()); },
          "(42,), by action id: the mover's margin to come, or under objective=match their chance to win. "
          "NaN if it was not tried.")
      .def_readonly("iterations", &Analysis::iterations, "The iterations of the search, on all its threads.")
      .def_readonly("moves", &Analysis::moves, "The actions that it simulated, in trees and rollouts.")
      .def_readonly("nodes", &Analysis::nodes, "The nodes in its trees.")
      .def_readonly("depth", &Analysis::depth, "The length of the longest path in a tree, in actions.")
      .def_readonly("seconds", &Analysis::seconds, "How long the search took, by the wall clock.")
      .def("__repr__", [](const Analysis& self) {
        py::list lines;
        for (const ActionValue& one : self.actions) lines.append(describe_value(one));
        return py::str("<Analysis of {} iterations, depth {}, {:.3g} s:\n  {}>")
            .format(self.iterations, self.depth, self.seconds, py::str("\n  ").attr("join")(lines));
      });
  add_pickle(analysis, {7, 9}, &saved_analysis, &loaded_analysis);
}

}  // namespace

std::shared_ptr<const Weights> shipped_weights() {
  return make_agent(py::str("policy"), py::int_(0)).weights();
}

void warn_of_other_rules(const Agent& agent, const Rules& rules) {
  if (!agent.weights()) return;
  const Weights& weights = *agent.weights();
  const Rules trained = agent.name() == "network"
                            ? weights.large->rules.value_or(weights.large->nearest_trained(rules))
                            : weights.small_for(rules).rules;
  if (without_target(trained) == without_target(rules)) return;
  static std::set<std::string> said;  // guarded by the GIL
  const std::string warning = "the networks were trained for the rules " + trained.spec() + ", not " +
                              rules.spec() + "; `pinochle train --rules` makes fitting ones";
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
          "name", [](const AgentObject& self) { return self.name(); }, "Its name, without options.")
      .def_property_readonly(
          "spec", [](const AgentObject& self) { return self.spec(); },
          "Its name with every option, as text that `agent` takes.")
      .def_property_readonly(
          "seed", [](const AgentObject& self) { return self.seed(); },
          "The seed that it was given, or else drew for itself.")
      .def_property_readonly("options", &agent_options,
                             "Every option's value, and the checksum of any weights.")
      .def_property_readonly(
          "cheats", [](const AgentObject& self) { return self.cheats(); },
          "Whether it sees hidden cards. Only `oracle` does, and it takes the Deal instead of a view.")
      .def("act", &act, "view"_a, "Its choice among the view's legal actions.")
      .def("act_batch", &act_batch, "views"_a,
           "The same for each of many views. Bare `ismcts` searches 16 at once, which is quicker.")
      .def("analyse", &analyse, "view"_a,
           "Searches as `act` does, and gives each legal action's value for the player to act.")
      .def("__repr__", [](const AgentObject& self) {
        return py::str("<Agent {}, seed {}{}>")
            .format(self.spec(false), self.seed(), self.cheats() ? ", cheats" : "");
      });
  agent.def_static("_located", &located_agent)
      .def_property_readonly("_behaviour", [](const AgentObject& self) { return self.behaviour(); })
      .def_readonly("_seed_was_drawn", &AgentObject::seed_was_drawn)
      .def("_with_drawn_seed",
           [](const AgentObject& self) {
             return AgentObject{self.with_seed(seed_from(py::none())), self.weights_file, true};
           })
      .def("_searches_many_roots", [](const AgentObject& self) { return ManyRoots::suits(self); })
      .def_property_readonly("_weights_file",
                             [](const AgentObject& self) { return py::bytes(self.weights_file); });
  add_pickle(agent, {2, 4}, &saved_agent, &loaded_agent);
  module.def("agent_catalogue", &catalogue);
  module.def("split_options", &split_options);
  module.def(
      "warn_of_other_rules",
      [](const AgentObject& self, const Rules& rules) { warn_of_other_rules(self, rules); }, "agent"_a,
      "rules"_a);
}

}  // namespace pinochle::python
