// solve_playoff.
#include "binding.hpp"
#include "pinochle/notation.hpp"
#include "solver/endgame.hpp"

namespace pinochle::python {
namespace {

// The cards' points and the line take longer than the value, so they are worked out when first asked for.
struct Solution {
  int points = 0;
  int other_points = 0;
  Playoff playoff = {};
  Rules rules = {};
  std::optional<std::array<int, kFaces>> action_points = {};
  std::optional<std::vector<Card>> line = {};
};

template <class Part, class Solve>
Part solved(std::optional<Part>& part, const Solution& solution, Solve solve) {
  if (part) return *part;
  const Part found = without_gil([&](const Poll& /*poll*/) {
    return std::invoke(solve, thread_solver(solution.rules), solution.playoff);
  });
  part = found;
  return found;
}

std::vector<Card> line_of(Solution& solution) { return solved(solution.line, solution, &Solver::line); }

Playoff playoff_from(py::handle leader, py::handle other, py::handle trump, py::handle led) {
  std::vector<Card> all = cards_from(leader, "leader");
  const std::vector<Card> others = cards_from(other, "other");
  const Playoff playoff{pile_of(all), pile_of(others), parse_suit(text_from(trump, "trump")),
                        led.is_none() ? std::nullopt : std::optional(card_from(led))};
  if (playoff.led) all.push_back(*playoff.led);
  if (all.size() != others.size() || all.empty() || all.size() > kHandSize) {
    throw py::value_error(
        "both players need the same number of cards, from 1 to 12, counting a card led; they have " +
        std::to_string(all.size()) + " and " + std::to_string(others.size()));
  }
  all.insert(all.end(), others.begin(), others.end());
  pile_of(all);
  return playoff;
}

Solution solve(py::handle leader, py::handle other, py::handle trump, py::handle led,
               py::handle rules_given) {
  const Playoff playoff = playoff_from(leader, other, trump, led);
  const Rules rules = rules_from(rules_given);
  const WithoutGil released;
  const int points = thread_solver(rules).points(playoff);
  return {points, points_left(playoff, rules) - points, playoff, rules};
}

py::dict points_by_card(Solution& solution) {
  const auto by_id = solved(solution.action_points, solution, &Solver::action_points);
  py::dict points;
  for (int id = 0; id < kFaces; ++id) {
    if (by_id[id] >= 0) points[py::cast(Card(id))] = by_id[id];
  }
  return points;
}

py::tuple saved_solution(Solution solution) {
  return py::make_tuple(solution.points, solution.other_points, points_by_card(solution),
                        to_text(line_of(solution)));
}

Solution loaded_solution(const py::tuple& fields) {
  const auto points = [](py::handle value) { return whole_number(value, "a pickle's points", 0, INT32_MAX); };
  std::array<int, kFaces> by_id{};
  by_id.fill(-1);
  for (const auto& [card, value] : py::dict(fields[2])) by_id[card_from(card).id()] = points(value);
  return {points(fields[0]), points(fields[1]), {}, {}, by_id, cards_from(fields[3], "a pickle's line")};
}

}  // namespace

void bind_playoffs(py::module_& module) {
  auto solution = public_class<Solution>(module, "Solution",
                                         "A playoff under best play. Points include the last trick's 10.");
  solution
      .def_readonly("points", &Solution::points,
                    "The points that the leader takes from the remaining tricks.")
      .def_readonly("other_points", &Solution::other_points,
                    "The points that the other player takes from them.")
      .def_property_readonly("cards", &points_by_card,
                             "The leader's points after each card that the player to move may play.")
      .def_property_readonly("line", &line_of, "Both players' best cards, to the end.")
      .def("__repr__", [](Solution& self) {
        return "<Solution: " + std::to_string(self.points) + " to " + std::to_string(self.other_points) +
               " by " + to_text(line_of(self)) + ">";
      });
  add_pickle(solution, {4}, &saved_solution, &loaded_solution);
  module.def("solve_playoff", &solve, "leader"_a, "other"_a, "trump"_a, py::kw_only(), "led"_a = py::none(),
             "rules"_a = py::none(),
             "Solves the last tricks exactly. In mid-trick, give the card `led`, and `leader` without it.");
}

}  // namespace pinochle::python
