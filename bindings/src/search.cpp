// The search that a user's loop drives, and rollouts of their worlds. The Python package wraps both.
#include "analysis/open_search.hpp"
#include "arrays.hpp"
#include "networks/large_evaluator.hpp"
#include "networks/observation.hpp"

namespace pinochle::python {
namespace {

struct SearchObject {
  std::unique_ptr<OpenSearch> search;
  bool busy = false;
};

struct LeavesObject {
  std::shared_ptr<Leaves> leaves;
};

std::vector<View> views_from(const py::list& given) {
  std::vector<View> views;
  views.reserve(given.size());
  for (const py::handle view : given) {
    const auto name = [&] { return given.size() > 1 ? "root " + std::to_string(views.size()) : "the root"; };
    if (!py::isinstance<View>(view)) wrong_type(view, name(), "a View, from deal.view(player)");
    try {
      refuse_forgotten(view.cast<const View&>());
    } catch (const py::value_error& error) {
      throw py::value_error(name() + ": " + error.what());
    }
    views.push_back(view.cast<const View&>());
  }
  return views;
}

// Each is a list of deals and one of weights.
std::vector<GivenWorlds> worlds_from(const py::list& given) {
  std::vector<GivenWorlds> worlds;
  for (const py::handle own : given) {
    const std::string what =
        given.size() > 1 ? "root " + std::to_string(worlds.size()) + "'s worlds" : "worlds";
    worlds.push_back(
        {list_from<Deal>(own[py::int_(0)], what, "Deal"), own[py::int_(1)].cast<std::vector<double>>()});
  }
  return worlds;
}

SearchObject make_search(const py::list& seen, const py::list& given, const AgentObject& agent,
                         bool has_budget, std::uintptr_t score) {
  const std::vector<View> views = views_from(seen);
  const std::vector<GivenWorlds> worlds = worlds_from(given);
  for (const View& view : views) warn_of_other_rules(agent, view.rules);
  return {without_gil([&](const Poll& poll) {
    return std::make_unique<OpenSearch>(views, worlds, agent, has_budget, std::bit_cast<ScoreFunction>(score),
                                        poll);
  })};
}

template <class Work>
auto alone_without_gil(SearchObject& self, const Work& work) {
  const Busy busy(self.busy);
  return without_gil(work);
}

// Copies, as another thread could change an array once it has been checked.
template <class T>
std::vector<T> copy_of(const InputArray<T>& array) {
  return {array.data(), array.data() + array.size()};
}

void select_forced(SearchObject& self, const InputArray<std::int64_t>& roots,
                   const InputArray<std::int64_t>& actions, const InputArray<std::int64_t>& worlds) {
  for (const py::ssize_t size : {actions.size(), worlds.size()}) {
    if (size != 0 && size != roots.size()) throw py::value_error("the columns differ in length");
  }
  const std::array columns = {copy_of(roots), copy_of(actions), copy_of(worlds)};
  alone_without_gil(
      self, [&](const Poll& poll) { self.search->select({columns[0], columns[1], columns[2]}, poll); });
}

py::array_t<float> back_up(SearchObject& self, const InputArray<float>& to_come,
                           const InputArray<float>& priors) {
  py::array_t<float> results(to_come.size(), to_come.data());
  alone_without_gil(self, [&, out = span_of(results), chances = copy_of(priors)](const Poll& poll) {
    self.search->back_up(out, chances, poll);
  });
  return results;
}

void follow(SearchObject& self, const py::list& seen, const py::list& given) {
  const std::vector<View> views = views_from(seen);
  const std::vector<GivenWorlds> worlds = worlds_from(given);
  alone_without_gil(self, [&](const Poll& poll) { self.search->follow(views, worlds, poll); });
}

// `networks` is `policy` or `network`, to play the stock phase, or else null.
RolloutPlan plan_from(bool at_random, const AgentObject* networks, bool solve) {
  RolloutPlan plan = {{.policy = at_random ? RolloutPolicy::kRandom : RolloutPolicy::kGreedy, .solve = solve},
                      networks != nullptr ? networks->weights() : nullptr};
  if (plan.model && networks->name() == "network") plan.model = networks->weights()->large;
  return plan;
}

void warn_of_leaves_rules(const AgentObject* networks, const Leaves& leaves) {
  if (networks == nullptr) return;
  for (const auto& origin : *leaves.origins) warn_of_other_rules(*networks, origin->view.rules);
}

py::array_t<float> roll_leaves_out(SearchObject& self, const LeavesObject& own, bool at_random,
                                   const AgentObject* networks, bool solve) {
  warn_of_leaves_rules(networks, *own.leaves);
  const RolloutPlan plan = plan_from(at_random, networks, solve);
  auto to_come = array_of<float>(own.leaves->size());
  alone_without_gil(self,
                    [&, out = span_of(to_come)](const Poll& poll) { own.leaves->roll_out(plan, out, poll); });
  return to_come;
}

py::array_t<float> value_leaves(const LeavesObject& self, const AgentObject& networks) {
  if (!networks.weights()) throw py::value_error("this agent has no networks");
  warn_of_leaves_rules(&networks, *self.leaves);
  auto to_come = array_of<float>(self.leaves->size());
  without_gil(
      [&, out = span_of(to_come)](const Poll& poll) { self.leaves->value(networks.weights(), out, poll); });
  return to_come;
}

py::array_t<float> roll_worlds_out(py::handle worlds, const std::vector<ActionObject>& given, bool at_random,
                                   const AgentObject* networks, bool solve, py::handle seed) {
  const std::vector<Deal> deals = list_from<Deal>(worlds, "worlds", "Deal");
  std::vector<Action> actions(given.size());
  std::ranges::transform(given, actions.begin(), &ActionObject::action);
  for (std::size_t i = 0; networks != nullptr && i < deals.size(); ++i) {
    if (i == 0 || deals[i].rules() != deals[i - 1].rules()) warn_of_other_rules(*networks, deals[i].rules());
  }
  const RolloutPlan plan = plan_from(at_random, networks, solve);
  auto to_come = array_of<float>(deals.size(), std::max<std::size_t>(actions.size(), 1));
  without_gil([&, luck = seed_from(seed), out = span_of(to_come)](const Poll& poll) {
    roll_out_deals(deals, actions, plan, luck, out, poll);
  });
  return to_come;
}

py::tuple tree_of(SearchObject& self, py::handle root) {
  const int number = whole_number(root, "the root", 0, OpenSearch::kMostRoots);
  const std::vector<TreeRow> rows =
      alone_without_gil(self, [&](const Poll& /*poll*/) { return self.search->tree(number); });
  const auto column = [&rows]<class T>(T TreeRow::* field) {
    auto array = array_of<T>(rows.size());
    std::ranges::transform(rows, array.mutable_data(), field);
    return array;
  };
  return py::make_tuple(column(&TreeRow::parent), column(&TreeRow::action), column(&TreeRow::player),
                        column(&TreeRow::visits), column(&TreeRow::availability), column(&TreeRow::mean),
                        column(&TreeRow::prior));
}

template <class T, class... Sizes>
auto rows_by(void (Leaves::*write)(std::span<T>, const Poll&) const, Sizes... sizes) {
  return [=](const LeavesObject& self) {
    auto rows = array_of<T>(self.leaves->size(), sizes...);
    without_gil([&, out = span_of(rows)](const Poll& poll) { (*self.leaves.*write)(out, poll); });
    return rows;
  };
}

}  // namespace

void bind_search(py::module_& module) {
  py::class_<LeavesObject>(module, "OpenLeaves")
      .def("size", [](const LeavesObject& self) { return self.leaves->size(); })
      .def("observations", rows_by(&Leaves::write_observations, kObservationSize))
      .def("legal", rows_by(&Leaves::write_legal, kActions))
      .def("players", rows_by(&Leaves::write_players))
      .def("events", rows_by(&Leaves::write_events, kEvents, 2))
      .def("hidden", rows_by(&Leaves::write_hidden, kFaces))
      .def("roots", rows_by(&Leaves::write_roots))
      .def("root_actions", rows_by(&Leaves::write_root_actions))
      .def("value", &value_leaves)
      .def("deals", [](const LeavesObject& self) {
        return without_gil([&](const Poll& poll) { return self.leaves->deals(poll); });
      });
  py::class_<SearchObject>(module, "OpenSearch")
      .def(py::init(&make_search))
      .def("select",
           [](SearchObject& self, py::handle count) {
             const int wanted = whole_number(count, "the number of leaves", 1, kLongestList);
             alone_without_gil(self, [&](const Poll& poll) { self.search->select(wanted, poll); });
           })
      .def("select_forced", &select_forced)
      .def("leaves",
           [](SearchObject& self) {
             const Busy busy(self.busy);
             return self.search->leaves() ? std::optional(LeavesObject{self.search->leaves()}) : std::nullopt;
           })
      .def("roll_out", &roll_leaves_out)
      .def("back_up", &back_up)
      .def("follow", &follow)
      .def("uses_priors", [](const SearchObject& self) { return self.search->uses_priors(); })
      .def("analyses",
           [](SearchObject& self) {
             return alone_without_gil(self, [&](const Poll& poll) { return self.search->analyses(poll); });
           })
      .def("tree", &tree_of);
  module.def("rolled_out", &roll_worlds_out);
}

}  // namespace pinochle::python
