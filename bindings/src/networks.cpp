// The networks of a weights file, asked directly, and the worlds behind a view.
#include "analysis/predictions.hpp"
#include "arrays.hpp"
#include "networks/bytes.hpp"
#include "pinochle/search/parallel.hpp"
#include "training/teaching.hpp"

namespace pinochle::python {
namespace {

const Weights& weights_of(const AgentObject& agent) {
  if (!agent.weights()) throw py::value_error("this agent has no networks");
  return *agent.weights();
}

const large::Networks& large_of(const AgentObject& agent) {
  if (!weights_of(agent).large) throw py::value_error("this agent's weights have no large networks");
  return *weights_of(agent).large;
}

using Predict = void (*)(const Weights&, std::span<const View>, std::span<float>, const Poll&);

template <Predict kPredict, int kWidth>
py::array_t<float> predicted(const AgentObject& agent, py::handle given) {
  const std::vector<View> views = list_from<View>(given, "views", "View");
  std::ranges::for_each(views, refuse_forgotten);
  for (std::size_t i = 0; i < views.size(); ++i) {
    if (i == 0 || views[i].rules != views[i - 1].rules) warn_of_other_rules(agent, views[i].rules);
  }
  auto rows = kWidth == 1 ? array_of<float>(views.size()) : array_of<float>(views.size(), kWidth);
  without_gil([&, &weights = weights_of(agent), out = span_of(rows)](const Poll& poll) {
    kPredict(weights, views, out, poll);
  });
  return rows;
}

std::vector<Deal> worlds_of(const View& view, py::handle count, py::handle seed, py::handle inference) {
  if (!py::isinstance<py::bool_>(inference)) wrong_type(inference, "inference", "True or False");
  const int wanted = whole_number(count, "the number of worlds", 1, kLongestList);
  const std::uint64_t luck = seed_from(seed);
  const std::shared_ptr<const Weights> weights = inference.cast<bool>() ? shipped_weights() : nullptr;
  return without_gil([&](const Poll& poll) { return deals_behind(view, wanted, luck, weights.get(), poll); });
}

py::tuple small_networks(const Weights& weights) {
  py::dict networks;
  for (int i = 0; i < Weights::kNetworks; ++i) {
    const std::span<const float> parameters = weights.networks()[i]->parameters();
    networks[py::cast(Weights::kNames[i])] = py::array_t<float>(std::ssize(parameters), parameters.data());
  }
  return py::make_tuple(weights.rules.spec(), networks);
}

// For each set of rules, on a thread of its own.
py::list taught_networks(const AgentObject& agent, const std::vector<Rules>& rules, std::uint64_t deals,
                         std::uint64_t seed) {
  if (rules.empty()) throw py::value_error("there are no rules to teach");
  std::vector<Weights> pupils(rules.begin(), rules.end());
  without_gil([&, &teacher = large_of(agent)](const Poll& poll) {
    run_on_threads(static_cast<int>(rules.size()), poll, [&](int i, const Poll& own_poll) {
      pupils[i] = taught_by(teacher, rules[i], deals, seed, own_poll);
    });
  });
  py::list all;
  for (const Weights& pupil : pupils) all.append(small_networks(pupil));
  return all;
}

// As the PyTorch tower gives them.
py::tuple tower_outputs(const AgentObject& agent, bool of_critic, const InputArray<std::uint8_t>& inputs) {
  using large::Tower;
  const Tower& tower = of_critic ? large_of(agent).critic : large_of(agent).policy;
  const std::size_t width = (of_critic ? large::kCriticInputs : large::kPolicyInputs).size();
  if (inputs.ndim() != 2 || static_cast<std::size_t>(inputs.shape(1)) != width)
    throw py::value_error("the inputs have the wrong shape");
  auto suits = array_of<float>(kSuits, inputs.shape(0), Tower::kOutputs);
  auto deal = array_of<float>(inputs.shape(0), Tower::kOutputs);
  tower.forward_all(span_of(inputs), span_of(suits), span_of(deal));
  return py::make_tuple(suits, deal);
}

}  // namespace

void bind_networks(py::module_& module) {
  module.def("predict_actions", &predicted<&predict_actions, kActions>);
  module.def("predict_margins", &predicted<&predict_margins, 1>);
  module.def("predict_concealed", &predicted<&predict_concealed, kFaces>);
  module.def("has_large_networks",
             [](const AgentObject& agent) { return weights_of(agent).large != nullptr; });
  module.def("tower_outputs", &tower_outputs);
  module.def("small_networks", [](const AgentObject& agent) {
    py::list all;
    all.append(small_networks(weights_of(agent)));
    for (const auto& taught : weights_of(agent).taught) all.append(small_networks(*taught));
    return all;
  });
  module.def("taught_networks", &taught_networks);
  module.def("checksum_of", [](const py::bytes& bytes) {
    return hexadecimal(pinochle::checksum_of(std::string_view(bytes)));
  });
  module.def("shipped_file", [](const std::string& name) { return Weights::shipped_file(name); });
  add_method(
      module.attr("View"), "worlds", &worlds_of, "count"_a, "seed"_a = py::none(), py::kw_only(),
      "inference"_a = false,
      "`count` whole Deals that fit this view. With `inference` they come from 100 particles, so that "
      "hands that explain the opponent's play come more often. Such a call takes about a tenth of a second.");
}

}  // namespace pinochle::python
