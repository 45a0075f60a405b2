// The small networks' trainer, the luck, and the benchmarks' workloads.
#include "analysis/luck.hpp"
#include "arena/workloads.hpp"
#include "arrays.hpp"
#include "binding.hpp"
#include "training/trainer.hpp"

namespace pinochle::python {
namespace {

// `against` is a `policy` or a `greedy` agent to answer, and `start` an agent whose weights to start from.
std::unique_ptr<Trainer> make_trainer(const Rules& rules, py::handle seed, std::uint64_t deals,
                                      const AgentObject* against, const AgentObject* start) {
  return std::make_unique<Trainer>(
      TrainingPlan{rules, seed_from(seed), deals, against != nullptr ? against->weights() : nullptr,
                   against != nullptr && !against->weights(), start != nullptr ? start->weights() : nullptr});
}

void bind_trainer(py::module_& module) {
  py::class_<Trainer>(module, "Trainer")
      .def(py::init(&make_trainer), "rules"_a, "seed"_a, "deals"_a, "against"_a, "start"_a)
      .def_property_readonly("deals", [](const Trainer& self) { return self.weights().deals; })
      .def("train_until",
           [](Trainer& self, std::uint64_t deals, int threads) {
             without_gil([&](const Poll& poll) { self.train_until(deals, std::max(threads, 1), poll); });
           })
      .def("measure",
           [](const Trainer& self, int pairs) {
             return without_gil([&](const Poll& poll) { return self.measure(pairs, poll); });
           })
      .def("weights", [](const Trainer& self) { return py::bytes(self.weights().to_bytes()); })
      .def("checkpoint", [](const Trainer& self) { return py::bytes(self.checkpoint()); })
      .def("resume", [](Trainer& self, const py::bytes& checkpoint) { self.resume(checkpoint); });
}

double luck_of(py::handle deal) {
  if (!py::isinstance<Deal>(deal)) wrong_type(deal, "what has luck", "a Deal");
  const auto copy = deal.cast<Deal>();
  const auto weights = shipped_weights();
  const WithoutGil released;
  return luck(copy, *weights);
}

// `networks` is an agent that has them. A stand-in is the name of `greedy`, `random` or any other, and
// whether it solves.
double whole_luck_of(const Deal& deal, const AgentObject& networks,
                     const std::array<std::pair<std::string, bool>, 2>& seats, bool shuffled) {
  if (!networks.weights()) throw py::value_error("luck is valued by an agent with networks");
  std::array<StandIn, 2> stand_ins;
  for (const int seat : {0, 1}) {
    const auto& [name, solves] = seats[seat];
    stand_ins[seat].solves = solves;
    if (name == "greedy") stand_ins[seat].kind = StandIn::kGreedy;
    if (name == "random") stand_ins[seat].kind = StandIn::kRandom;
  }
  return without_gil([&, copy = deal](const Poll& /*poll*/) {
    return whole_luck(copy, *networks.weights(), stand_ins, shuffled);
  });
}

void bind_workloads(py::module_& module) {
  using Released = py::call_guard<WithoutGil>;
  module.def("run_random_deals", &workloads::random_deals, Released());
  module.def("run_solves", &workloads::solves, Released());
  module.def(
      "run_playouts",
      [](int count, bool greedy, bool in_lanes) {
        return workloads::playouts(count, greedy ? RolloutPolicy::kGreedy : RolloutPolicy::kRandom, in_lanes);
      },
      Released());
  module.def("run_network_decisions", [](int deals, int batch) {
    const auto weights = shipped_weights();
    const WithoutGil released;
    return workloads::network_decisions(*weights, deals, std::max(batch, 1));
  });
}

}  // namespace

void bind_learning(py::module_& module) {
  bind_trainer(module);
  bind_workloads(module);
  module.def("whole_luck", &whole_luck_of);
  module.def("luck", &luck_of, "deal"_a,
             "The points by which the draws so far favoured player 0, as the value network values them.\n\n"
             "Its mean is zero for any players who cannot see the stock. So subtracting it from margins "
             "narrows their interval, and adds no bias.");
}

}  // namespace pinochle::python
