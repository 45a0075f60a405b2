// The deals that the large networks' trainer learns from.
#include "training/practice.hpp"

#include "arrays.hpp"

namespace pinochle::python {
namespace {

constexpr int kMostDeals = 1'000'000;

// A Python opponent is called with the GIL, which is then never let go.
struct PracticeObject {
  Practice deals;
  bool keeps_gil;

  void run(const std::function<void()>& work) const {
    const std::unique_ptr<WithoutGil> released = keeps_gil ? nullptr : std::make_unique<WithoutGil>();
    work();
  }
};

// `opponent` is None, an Agent, or a function of a view and a seed.
PracticeObject make_practice(const AgentObject& base, const std::optional<Rules>& rules,
                             const py::object& opponent, py::handle seed, py::handle size,
                             py::handle threads) {
  if (!base.weights()) throw py::value_error("training starts from an agent with networks");
  Practice::Plan plan{base.weights(),
                      rules,
                      nullptr,
                      seed_from(seed),
                      whole_number(size, "batch", 1, kMostDeals),
                      whole_number(threads, "threads", 1, 1024)};
  const bool in_python = !opponent.is_none() && !py::isinstance<AgentObject>(opponent);
  if (in_python) {
    plan.threads = 1;
    plan.opponent = [opponent](const Deal& deal, std::uint64_t luck) {
      return action_from(opponent(deal.view(1), luck));
    };
  } else if (!opponent.is_none()) {
    plan.opponent = [agent = Agent(opponent.cast<AgentObject>())](const Deal& deal, std::uint64_t luck) {
      return agent.cheats() ? agent.with_seed(luck).cheat(deal) : agent.with_seed(luck).act(deal.view(1));
    };
  }
  return {Practice(plan), in_python};
}

py::tuple observe(PracticeObject& self) {
  const int size = self.deals.size();
  auto inputs = array_of<std::uint8_t>(size, large::kPolicyInputs.size());
  auto guesses = array_of<float>(size, kActions);
  auto legal = array_of<bool>(size, kActions);
  auto concealed = array_of<bool>(size, kFaces);
  auto signs = array_of<float>(size);
  auto banked = array_of<float>(size);
  auto for_match = array_of<bool>(size);
  const Practice::Decisions out{span_of(inputs), span_of(guesses), span_of(legal),    span_of(concealed),
                                span_of(signs),  span_of(banked),  span_of(for_match)};
  self.run([&] { self.deals.observe(out); });
  return py::make_tuple(inputs, guesses, legal, concealed, signs, banked, for_match);
}

py::tuple try_out(PracticeObject& self, const InputArray<std::int64_t>& actions) {
  if (actions.ndim() != 2 || actions.shape(0) != self.deals.size())
    throw py::value_error("a row of actions for each deal");
  auto inputs = array_of<std::uint8_t>(actions.shape(0), actions.shape(1), large::kCriticInputs.size());
  auto guesses = array_of<float>(actions.shape(0), actions.shape(1));
  auto signs = array_of<float>(actions.shape(0), actions.shape(1));
  const Practice::Afters out{span_of(inputs), span_of(guesses), span_of(signs)};
  const auto tried = span_of(actions);
  self.run([&] { self.deals.try_out(tried, out); });
  return py::make_tuple(inputs, guesses, signs);
}

py::array_t<float> step(PracticeObject& self, const InputArray<std::int64_t>& actions) {
  if (actions.size() != self.deals.size()) throw py::value_error("one action for each deal");
  auto endings = array_of<float>(actions.size());
  const auto taken = span_of(actions);
  const auto out = span_of(endings);
  self.run([&] { self.deals.step(taken, out); });
  return endings;
}

}  // namespace

void bind_practice(py::module_& module) {
  py::class_<PracticeObject>(module, "Practice")
      .def(py::init(&make_practice))
      .def("observe", &observe)
      .def("try_out", &try_out)
      .def("step", &step);
  module.attr("POLICY_INPUTS") = py::make_tuple(large::kPolicyInputs.suit, large::kPolicyInputs.deal);
  module.attr("CRITIC_INPUTS") = py::make_tuple(large::kCriticInputs.suit, large::kCriticInputs.deal);
  module.def("features_hash", &large::features_hash);
}

}  // namespace pinochle::python
