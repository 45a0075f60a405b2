// Card, Action and Rules.
#include <pybind11/operators.h>

#include "binding.hpp"
#include "pinochle/notation.hpp"
#include "pinochle/trick.hpp"

namespace pinochle::python {
namespace {

// Both cards and actions are an id with a text.
template <class T, class Id, class Read>
void add_identity(py::class_<T>& cls, Id id, Read read) {
  const auto text = [id](const T& self) { return to_text(action_with_id(id(self))); };
  const std::string name = py::str(cls.attr("__name__"));
  cls.def("__index__", id)
      .def("__int__", id)
      .def(
          "__eq__", [id](const T& self, const T& other) { return id(self) == id(other); }, py::is_operator())
      .def(
          "__lt__", [id](const T& self, const T& other) { return id(self) < id(other); }, py::is_operator())
      .def("__hash__", id)
      .def("__str__", text)
      .def("__format__", [text](const T& self,
                                const py::str& spec) { return py::str(text(self)).attr("__format__")(spec); })
      .def("__repr__", [name, text](const T& self) { return name + "('" + text(self) + "')"; });
  add_pickle(
      cls, {1}, [id](const T& self) { return py::make_tuple(id(self)); },
      [read](const py::tuple& fields) { return read(fields[0]); });
}

// As it would be typed in a spec.
std::string option_text(py::handle value) {
  if (py::isinstance<py::str>(value) || !py::isinstance<py::sequence>(value)) return py::str(value);
  return py::str(
      py::str(" ").attr("join")(py::module_::import("builtins").attr("map")(py::type::of(py::str()), value)));
}

Rules make_rules(py::handle preset, const py::kwargs& options) {
  Rules rules = rules_from(preset);
  Spec spec{"Rules", {}};
  for (const auto& [name, value] : options) spec.settings.emplace_back(py::str(name), option_text(value));
  rules.options().apply(spec);
  return rules;
}

py::dict options_of(Rules rules, bool changed_only) {
  Rules standard;
  const Options own = rules.options();
  const Options defaults = standard.options();
  py::dict values;
  for (std::size_t i = 0; i < own.all().size(); ++i) {
    const Options::Value value = own.all()[i].get();
    if (!changed_only || value != defaults.all()[i].get())
      values[py::str(own.all()[i].name)] = to_python(value);
  }
  return values;
}

}  // namespace

void bind_cards(py::module_& module) {
  auto card = public_class<Card>(
      module, "Card",
      "A card such as TS, the ten of spades. Its two copies are equal. Within a suit, cards sort by rank.");
  card.def(py::init(&card_from), "card"_a, "From its text, or from its id of 0 to 23.")
      .def_property_readonly(
          "rank", [](Card self) { return to_text(self.rank()); },
          "From low to high, one of 9, J, Q, K, T (the ten) and A.")
      .def_property_readonly(
          "suit", [](Card self) { return to_text(self.suit()); },
          "C, D, H or S, for clubs, diamonds, hearts or spades.");
  add_identity(card, [](const Card& self) { return self.id(); }, &card_from);

  auto action = public_class<ActionObject>(
      module, "Action", "A card to play, a meld, `exchange` or `pass`. Its id is from 0 to 41.");
  const auto read_action = [](py::handle value) { return ActionObject{action_from(value)}; };
  action.def(py::init(read_action), "action"_a, "From its text, its id or a Card.")
      .def_property_readonly(
          "card",
          [](ActionObject self) {
            return is_play(self.action) ? std::optional(card_of(self.action)) : std::nullopt;
          },
          "The card that it plays, or None for a meld, the exchange or a pass.");
  add_identity(action, [](const ActionObject& self) { return id_of(self.action); }, read_action);

  auto rules = public_class<Rules>(
      module, "Rules",
      "A preset ('standard', 'classic' or 'american'), with any options changed by keyword.");
  rules.def(py::init(&make_rules), "preset"_a = "standard")
      .def_property_readonly(
          "options", [](const Rules& self) { return options_of(self, false); },
          "Every option's value, by name.")
      .def_property_readonly(
          "changes", [](const Rules& self) { return options_of(self, true); },
          "The options that differ from 'standard'.")
      .def(
          "points", [](const Rules& self, py::handle won) { return self.points(card_from(won)); }, "card"_a,
          "The points that this card is worth to the player who wins it in a trick.")
      .def(
          "beats",
          [](const Rules& /*self*/, py::handle reply, py::handle led, py::handle trump) {
            const Faces trumps = faces_of(parse_suit(text_from(trump, "trump")));
            return (beaters(card_from(led), trumps) & card_from(reply).bit()) != 0;
          },
          "reply"_a, "led"_a, "trump"_a,
          "Whether the reply wins the trick from the card led, when that suit is trump. Of two identical "
          "cards, the one led wins.")
      .def(py::self == py::self)  // NOLINT(misc-redundant-expression)
      .def("__hash__", [](const Rules& self) { return py::hash(py::str(self.spec())); })
      .def("__str__", [](const Rules& self) { return self.spec(); })
      .def("__repr__", [](const Rules& self) { return "Rules('" + self.spec() + "')"; });
  add_pickle(
      rules, {1}, [](const Rules& self) { return py::make_tuple(self.spec()); },
      [](const py::tuple& fields) { return rules_from(fields[0]); });

  module.def(
      "parse_cards", [](py::handle text) { return parse_cards(text_from(text, "cards")); }, "text"_a,
      "Reads cards as people type them: 'TS', '10s, Q♠ jd', 'ace of hearts'.");
}

}  // namespace pinochle::python
