// What the parts of the extension share: checked arguments, pickling, and calls that let go of the GIL.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <string>
#include <vector>

#include "pinochle/deal.hpp"
#include "pinochle/options.hpp"
#include "pinochle/search/agent.hpp"

namespace pinochle::python {

namespace py = pybind11;
using py::literals::operator""_a;

inline constexpr int kLongestList = 1'000'000;

// An enum would appear in Python as a plain number.
struct ActionObject {
  Action action;
};

// An agent, with what its pickle and its place in a tournament need to know of it.
struct AgentObject : Agent {
  std::string weights_file;  // absolute; empty without networks
  bool seed_was_drawn = false;
};

// These raise TypeError or ValueError, naming `what`.
[[noreturn]] void wrong_type(py::handle value, const std::string& what, const std::string& wanted);
int whole_number(py::handle value, const std::string& what, int low, int high);
std::string text_from(py::handle value, const std::string& what);
// None gives a fresh one.
std::uint64_t seed_from(py::handle value);
int seat_from(py::handle value, const std::string& what = "player");
Scores scores_from(py::handle value);
// None, a spec, or Rules.
Rules rules_from(py::handle value);
Card card_from(py::handle value);
std::vector<Card> cards_from(py::handle value, const std::string& what);
Deck deck_from(py::handle value);
Action action_from(py::handle value);
// Copies of a list's items, which must all be of this class.
template <class T>
std::vector<T> list_from(py::handle value, const std::string& what, const std::string& wanted) {
  if (!py::isinstance<py::iterable>(value) || py::isinstance<py::str>(value))
    wrong_type(value, what, "a list of " + wanted + "s");
  std::vector<T> items;
  for (const py::handle item : value) {
    if (!py::isinstance<T>(item))
      wrong_type(item, what + "[" + std::to_string(items.size()) + "]", "a " + wanted);
    if (items.size() == kLongestList) throw py::value_error(what + " may have at most 1,000,000 items");
    items.push_back(item.cast<T>());
  }
  return items;
}

// For what cannot average over the cards that a typed position leaves out.
void refuse_forgotten(const View& view);

py::list to_list(Cards cards);
py::list to_list(Actions actions);
py::object to_python(const Options::Value& value);
py::tuple to_tuple(Scores scores);
py::object winner_of(const Table& table);

// Lets go of the GIL while it lives.
class WithoutGil {
 public:
  WithoutGil() : thread_(PyEval_SaveThread()) {}
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil() { take_gil(); }

  // Raises KeyboardInterrupt after Ctrl-C. For this thread alone, and it takes the GIL only rarely.
  Poll interrupt_poll();
  // Takes the GIL back for a while, on the thread that let it go.
  void with_gil(const std::function<void()>& work);

 private:
  void take_gil();

  PyThreadState* thread_;
};

// `work(poll)` must touch no Python object.
template <class Work>
auto without_gil(const Work& work) {
  WithoutGil released;
  return work(released.interrupt_poll());
}

template <class T>
py::class_<T> public_class(py::module_& module, const char* name, const char* doc) {
  py::class_<T> cls(module, name, doc, py::is_final());
  // Pickles must not name the instruction set's module.
  cls.attr("__module__") = "pinochle_ai";
  return cls;
}

template <class Method, class... Extra>
void add_method(const py::object& cls, const char* name, Method method, const Extra&... extra) {
  cls.attr(name) = py::cpp_function(method, py::name(name), py::is_method(cls), extra...);
}

// Refuses a call while another has let go of the GIL in the same object, or has called back into Python.
class Busy {
 public:
  explicit Busy(bool& flag) : flag_(flag) {
    if (std::exchange(flag, true)) throw py::value_error("this object is in use by another call");
  }
  Busy(const Busy&) = delete;
  Busy& operator=(const Busy&) = delete;
  ~Busy() { flag_ = false; }

 private:
  bool& flag_;
};

// Gives the fields of a pickled state, after its version. `counts` has their number in each version.
py::tuple unpickled_fields(py::handle state, const std::vector<std::size_t>& counts);
py::tuple reduced(py::handle cls, std::size_t version, const py::tuple& fields);

// `save` gives the latest version's tuple of plain values, and `load` must check any version's as it would
// any input.
template <class T, class Save, class Load>
void add_pickle(py::class_<T>& cls, const std::vector<std::size_t>& counts, Save save, Load load) {
  cls.def("__reduce__", [save, version = counts.size()](const T& self) {
    return reduced(py::type::of<T>(), version, py::tuple(save(self)));
  });
  cls.def_static("_restore",
                 [load, counts](py::handle state) { return load(unpickled_fields(state, counts)); });
  cls.def("__copy__", [](const T& self) { return self; });
  cls.def("__deepcopy__", [](const T& self, py::handle /*memo*/) { return self; });
}

// Leaves no way to get an object of the module's classes that was never constructed.
void seal_classes(const py::module_& module);

// Says once for each pair that the agent's networks were trained under other rules.
void warn_of_other_rules(const Agent& agent, const Rules& rules);
// The package's own networks.
std::shared_ptr<const Weights> shipped_weights();

void bind_cards(py::module_& module);
void bind_deals(py::module_& module);
void bind_agents(py::module_& module);
void bind_games(py::module_& module);
void bind_environments(py::module_& module);
void bind_networks(py::module_& module);
void bind_search(py::module_& module);
void bind_targets(py::module_& module);
void bind_practice(py::module_& module);
void bind_playoffs(py::module_& module);
void bind_learning(py::module_& module);
void bind_analysis_tools(py::module_& module);
void bind_exploits(py::module_& module);

}  // namespace pinochle::python
