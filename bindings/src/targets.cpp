// An agent's deals against itself, as arrays. The Python package wraps them.
#include "arena/targets.hpp"

#include <chrono>

#include "arrays.hpp"
#include "networks/observation.hpp"

namespace pinochle::python {
namespace {

// `progress` is told now and then how many deals are done.
py::tuple self_played(const AgentObject& agent, const Rules& rules, std::uint64_t seed, std::int64_t first,
                      int deals, int threads, const py::function& progress) {
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kBetweenReports{100};
  warn_of_other_rules(agent, rules);
  const Targets::Plan plan = {agent, rules, seed, first, deals, threads};
  std::unique_ptr<Targets> targets;
  {
    WithoutGil released;
    const auto report = [&, due = Clock::now() + kBetweenReports](int done) mutable {
      if (Clock::now() < due) return;
      released.with_gil([&] { progress(done); });
      due = Clock::now() + kBetweenReports;
    };
    targets = std::make_unique<Targets>(plan, report, released.interrupt_poll());
  }
  const std::size_t rows = targets->rows();
  auto observations = array_of<std::int16_t>(rows, kObservationSize);
  auto events = array_of<std::int8_t>(rows, kEvents, 2);
  auto legal = array_of<bool>(rows, kActions);
  auto hidden = array_of<std::int16_t>(rows, kFaces);
  auto actions = array_of<std::int64_t>(rows);
  auto policy = array_of<float>(rows, kActions);
  auto values = array_of<float>(rows, kActions);
  auto to_come = array_of<float>(rows);
  auto players = array_of<std::int8_t>(rows);
  auto numbers = array_of<std::int64_t>(rows);
  const Targets::Columns columns = {span_of(observations), span_of(events), span_of(legal),  span_of(hidden),
                                    span_of(actions),      span_of(policy), span_of(values), span_of(to_come),
                                    span_of(players),      span_of(numbers)};
  without_gil([&](const Poll& poll) { targets->write(columns, poll); });
  return py::make_tuple(observations, events, legal, hidden, actions, policy, values, to_come, players,
                        numbers);
}

}  // namespace

void bind_targets(py::module_& module) { module.def("self_played", &self_played); }

}  // namespace pinochle::python
