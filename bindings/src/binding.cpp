#include "binding.hpp"

#include <chrono>
#include <random>
#include <thread>

#include "pinochle/notation.hpp"
#include "pinochle/text.hpp"

namespace pinochle::python {
namespace {

std::string type_name(py::handle value) { return py::str(py::type::of(value).attr("__name__")); }

py::int_ integer_from(py::handle value, const std::string& what) {
  if (PyIndex_Check(value.ptr()) == 0 || py::isinstance<py::bool_>(value))
    wrong_type(value, what, "a whole number");
  PyObject* number = PyNumber_Index(value.ptr());
  if (number == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::int_>(number);
}

void check_range(const py::int_& number, const std::string& what, const py::int_& low, const py::int_& high) {
  if (low <= number && number <= high) return;
  const bool printable = number.attr("bit_length")().cast<std::size_t>() < 200;
  throw py::value_error(py::str("{} must be from {} to {}, not {}")
                            .format(what, low, high, printable ? py::str(number) : "a huge number"));
}

// pybind11 ignores the `__init__` that follows, as it does any second one.
PyObject* new_and_constructed(PyTypeObject* type, PyObject* args, PyObject* kwargs) {
  PyTypeObject* root = type;
  while (root->tp_base != &PyBaseObject_Type) root = root->tp_base;
  auto self = py::reinterpret_steal<py::object>(root->tp_new(type, args, kwargs));
  return self && type->tp_init(self.ptr(), args, kwargs) == 0 ? self.release().ptr() : nullptr;
}

}  // namespace

void wrong_type(py::handle value, const std::string& what, const std::string& wanted) {
  throw py::type_error(what + " must be " + wanted + ", not " + type_name(value));
}

int whole_number(py::handle value, const std::string& what, int low, int high) {
  const py::int_ number = integer_from(value, what);
  check_range(number, what, low, high);
  return number.cast<int>();
}

std::string text_from(py::handle value, const std::string& what) {
  if (!py::isinstance<py::str>(value)) wrong_type(value, what, "text");
  return py::reinterpret_borrow<py::str>(value);
}

std::uint64_t seed_from(py::handle value) {
  if (value.is_none()) {
    std::random_device device;
    return std::uint64_t{device()} << 32 | device();
  }
  const py::int_ number = integer_from(value, "a seed");
  check_range(number, "a seed", 0, UINT64_MAX);
  return number.cast<std::uint64_t>();
}

int seat_from(py::handle value, const std::string& what) { return whole_number(value, what, 0, 1); }

Scores scores_from(py::handle value) {
  if (PySequence_Check(value.ptr()) == 0 || py::isinstance<py::str>(value))
    wrong_type(value, "scores", "two whole numbers");
  if (py::len(value) != 2)
    throw py::value_error("scores must be two whole numbers, not " + std::to_string(py::len(value)));
  const auto score = [value](int seat) {
    return whole_number(value[py::int_(seat)], "a starting score", 0, kMaxTarget);
  };
  return {score(0), score(1)};
}

Rules rules_from(py::handle value) {
  if (value.is_none()) return {};
  if (py::isinstance<Rules>(value)) return value.cast<Rules>();
  if (!py::isinstance<py::str>(value)) wrong_type(value, "rules", "Rules or text such as 'classic'");
  return Rules::parse(text_from(value, "rules"));
}

Card card_from(py::handle value) {
  if (py::isinstance<py::str>(value)) return parse_card(text_from(value, "a card"));
  if (py::isinstance<ActionObject>(value) && !is_play(action_from(value)))
    throw py::value_error(to_text(action_from(value)) + " is not a card");
  if (PyIndex_Check(value.ptr()) == 0) wrong_type(value, "a card", "a Card, its id or its text");
  return Card(whole_number(value, "a card's id", 0, kFaces - 1));
}

std::vector<Card> cards_from(py::handle value, const std::string& what) {
  if (py::isinstance<py::str>(value)) return parse_cards(text_from(value, what));
  if (!py::isinstance<py::iterable>(value) || py::isinstance<py::bytes>(value))
    wrong_type(value, what, "text or a list of cards");
  std::vector<Card> cards;
  for (const py::handle card : value) {
    cards.push_back(card_from(card));
    pile_of(cards);  // a third copy ends even an endless iterator
  }
  return cards;
}

Deck deck_from(py::handle value) {
  return parse_deck(py::isinstance<py::str>(value) ? text_from(value, "a deck")
                                                   : to_text(cards_from(value, "a deck")));
}

Action action_from(py::handle value) {
  if (py::isinstance<ActionObject>(value)) return value.cast<ActionObject>().action;
  if (py::isinstance<py::str>(value)) return parse_action(text_from(value, "an action"));
  if (PyIndex_Check(value.ptr()) == 0) wrong_type(value, "an action", "an Action, its id or its text");
  return action_with_id(whole_number(value, "an action's id", 0, kActions - 1));
}

void refuse_forgotten(const View& view) {
  if (view.forgets())
    throw py::value_error("this needs every card that is gone, and the position leaves some out");
}

// Cards and actions never change, and making an object takes most of a quick Python agent's time.
template <class T>
static py::handle shared_object(int id, T value) {
  static std::array<py::handle, kActions> objects;
  if (!objects[id]) objects[id] = py::cast(value).release();
  return objects[id];
}

py::list to_list(Cards cards) {
  py::list list;
  cards.for_each([&list](Card card) { list.append(shared_object(card.id(), card)); });
  return list;
}

py::list to_list(Actions actions) {
  py::list list;
  for (const int id : BitsOf(actions)) list.append(shared_object(id, ActionObject{action_with_id(id)}));
  return list;
}

py::object to_python(const Options::Value& value) {
  return std::visit([](const auto& held) { return py::cast(held); }, value);
}

py::tuple to_tuple(Scores scores) { return py::make_tuple(scores[0], scores[1]); }

py::object winner_of(const Table& table) {
  return table.winner == Table::kNobody ? py::object(py::none()) : py::int_(table.winner);
}

// An interpreter that is exiting ends a daemon thread that asks for the GIL, by unwinding its stack. Through
// our frames that would abort, so the thread sleeps instead until the process is gone, as in Python 3.14.
void WithoutGil::take_gil() {
  try {
    PyEval_RestoreThread(thread_);
  } catch (...) {
    while (true) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

void WithoutGil::with_gil(const std::function<void()>& work) {
  take_gil();
  std::exception_ptr error;
  try {
    work();
  } catch (const std::exception&) {
    error = std::current_exception();
  }
  thread_ = PyEval_SaveThread();
  if (error) std::rethrow_exception(error);
}

Poll WithoutGil::interrupt_poll() {
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kInterval{50};
  return [this, due = Clock::now() + kInterval]() mutable {
    if (Clock::now() < due) return;
    with_gil([] {
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    });
    due = Clock::now() + kInterval;
  };
}

py::tuple unpickled_fields(py::handle state, const std::vector<std::size_t>& counts) {
  if (!py::isinstance<py::tuple>(state) || py::len(state) == 0)
    throw py::value_error("this pickle is damaged");
  const int version = whole_number(state[py::int_(0)], "a pickle's version", 0, INT32_MAX);
  if (version < 1 || version > std::ssize(counts)) {
    throw py::value_error("this pickle has format version " + std::to_string(version) +
                          ", and this release reads " + (counts.size() > 1 ? "1 to " : "") +
                          std::to_string(counts.size()));
  }
  const std::size_t count = counts[version - 1];
  if (py::len(state) != count + 1) throw py::value_error("this pickle is damaged");
  return state[py::slice(1, static_cast<py::ssize_t>(count) + 1, 1)];
}

// pybind11's own support first makes an empty object, which a damaged pickle could leave empty.
py::tuple reduced(py::handle cls, std::size_t version, const py::tuple& fields) {
  return py::make_tuple(py::module_::import("pinochle_ai._engine").attr("restore"),
                        py::make_tuple(cls, py::make_tuple(version) + fields));
}

void seal_classes(const py::module_& module) {
  for (const auto& [name, cls] : py::dict(module.attr("__dict__"))) {
    if (!py::isinstance<py::type>(cls)) continue;
    reinterpret_cast<PyTypeObject*>(cls.ptr())->tp_new = &new_and_constructed;
    // Under protocols 0 and 1 Python's default would abort in pybind11.
    if (!py::hasattr(cls, "_restore")) {
      cls.attr("__reduce__") = py::cpp_function(
          [](py::handle self) { throw py::type_error("cannot pickle a " + type_name(self)); },
          py::is_method(cls));
    }
  }
}

}  // namespace pinochle::python
