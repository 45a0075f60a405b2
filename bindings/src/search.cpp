// The search that a user's loop drives. The Python package wraps it.
#include "analysis/open_search.hpp"
#include "arrays.hpp"
#include "networks/observation.hpp"
#include "networks/weights.hpp"

namespace pinochle::python {
namespace {

struct SearchObject {
  std::unique_ptr<OpenSearch> search;
  std::shared_ptr<const Model> model;  // for rollouts by the policy
  std::int64_t moves = 0;              // of rollouts since the last backup
  bool busy = false;
};

struct LeavesObject {
  std::shared_ptr<const Leaves> leaves;
};

OpenSearch::Worlds worlds_from(py::handle deals, const std::vector<double>& weights) {
  return {list_from<Deal>(deals, "worlds", "Deal"), weights};
}

const View& view_from(py::handle view) {
  if (!py::isinstance<View>(view))
    wrong_type(view, "what a search is shown", "a View, from deal.view(player)");
  refuse_forgotten(view.cast<const View&>());
  return view.cast<const View&>();
}

SearchObject make_search(py::handle seen, const AgentObject& agent, py::handle deals,
                         const std::vector<double>& weights, std::uintptr_t score) {
  const View& view = view_from(seen);
  const OpenSearch::Worlds worlds = worlds_from(deals, weights);
  warn_of_other_rules(agent, view.rules);
  return {without_gil([&](const Poll& poll) {
            return std::make_unique<OpenSearch>(view, agent, worlds, std::bit_cast<ScoreFunction>(score),
                                                poll);
          }),
          agent.weights()};
}

LeavesObject select_leaves(SearchObject& self, py::handle count) {
  const int wanted = whole_number(count, "the number of leaves", 1, kLongestList);
  const Busy busy(self.busy);
  const WithoutGil released;
  return {self.search->select(wanted)};
}

py::array_t<float> roll_leaves_out(SearchObject& self, const LeavesObject& leaves, int policy) {
  const Busy busy(self.busy);
  const auto player = static_cast<RolloutPolicy>(std::clamp(policy, 0, 2));
  if (player == RolloutPolicy::kPolicy && !self.model) self.model = shipped_weights();
  auto margins = array_of<float>(leaves.leaves->size());
  self.moves += without_gil([&, out = span_of(margins)](const Poll& poll) {
    return leaves.leaves->roll_out(player, player == RolloutPolicy::kPolicy ? self.model : nullptr,
                                   self.search->next_seed(), out, poll);
  });
  return margins;
}

py::tuple tree_of(SearchObject& self) {
  const Busy busy(self.busy);
  const std::vector<TreeRow> rows = self.search->tree();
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
auto rows_by(void (Leaves::*write)(std::span<T>) const, Sizes... sizes) {
  return [=](const LeavesObject& self) {
    auto rows = array_of<T>(self.leaves->size(), sizes...);
    (*self.leaves.*write)(span_of(rows));
    return rows;
  };
}

}  // namespace

void bind_search(py::module_& module) {
  py::class_<LeavesObject>(module, "OpenLeaves")
      .def("observations", rows_by(&Leaves::write_observations, kObservationSize))
      .def("legal", rows_by(&Leaves::write_legal, kActions))
      .def("players", rows_by(&Leaves::write_players))
      .def("events", rows_by(&Leaves::write_events, kEvents, 2))
      .def("hidden", rows_by(&Leaves::write_hidden, kFaces));
  py::class_<SearchObject>(module, "OpenSearch")
      .def(py::init(&make_search))
      .def("select", &select_leaves)
      .def("roll_out", &roll_leaves_out)
      .def("back_up",
           [](SearchObject& self, const InputArray<float>& margins, const InputArray<float>& priors) {
             const Busy busy(self.busy);
             self.search->back_up(span_of(margins), span_of(priors), self.moves);
             self.moves = 0;
           })
      .def("follow",
           [](SearchObject& self, py::handle seen, py::handle deals, const std::vector<double>& weights) {
             const View& view = view_from(seen);
             const OpenSearch::Worlds worlds = worlds_from(deals, weights);
             const Busy busy(self.busy);
             without_gil([&](const Poll& poll) { self.search->follow(view, worlds, poll); });
           })
      .def("uses_priors", [](const SearchObject& self) { return self.search->uses_priors(); })
      .def("analysis",
           [](SearchObject& self) {
             const Busy busy(self.busy);
             return self.search->analysis();
           })
      .def("tree", &tree_of);
}

}  // namespace pinochle::python
