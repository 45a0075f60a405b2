// Observations, and the batched environment that the Python package wraps.
#include "arena/batch.hpp"
#include "arrays.hpp"

namespace pinochle::python {
namespace {

struct BatchObject {
  DealBatch deals;
  bool with_events;
  bool with_hidden;
  bool busy = false;
};

BatchObject make_batch(py::handle size, py::handle rules, const std::optional<AgentObject>& opponent,
                       const py::list& decks, const py::list& scores, py::handle threads, bool events,
                       bool hidden, py::handle starts) {
  DealBatch::Plan plan{whole_number(size, "size", 1, kLongestList), rules_from(rules), opponent, {}, {},
                       whole_number(threads, "threads", 1, 1024)};
  if (!starts.is_none()) {
    plan.starts = list_from<Deal>(starts, "deals", "Deal");
    if (std::ssize(plan.starts) != plan.size || opponent || !scores.empty())
      throw py::value_error("this pickle is damaged");
  }
  if (opponent) warn_of_other_rules(*opponent, plan.rules);
  for (const py::handle deck : decks) plan.decks.push_back(deck_from(deck));
  for (const py::handle row : scores) plan.scores.push_back(scores_from(row));
  if (plan.scores.size() == 1) plan.scores.resize(plan.size, plan.scores.front());
  if (!plan.scores.empty() && std::ssize(plan.scores) != plan.size)
    throw py::value_error("got " + std::to_string(plan.scores.size()) + " rows of scores for " +
                          std::to_string(plan.size) + " deals");
  return {DealBatch(std::move(plan)), events, hidden};
}

// Fresh arrays each time, so that a caller may keep them.
template <class Fill>
py::tuple filled(BatchObject& self, Fill fill) {
  const Busy busy(self.busy);
  const int size = self.deals.size();
  auto observations = array_of<std::int16_t>(size, kObservationSize);
  auto legal = array_of<bool>(size, kActions);
  auto players = array_of<std::int8_t>(size);
  auto rewards = array_of<std::int32_t>(size, 2);
  auto done = array_of<bool>(size);
  auto winners = array_of<std::int8_t>(size);
  auto events = array_of<std::int8_t>(self.with_events ? size : 0, kEvents, 2);
  auto hidden = array_of<std::int16_t>(self.with_hidden ? size : 0, kFaces);
  const DealBatch::Outputs outputs{span_of(observations), span_of(legal), span_of(players),
                                   span_of(rewards),      span_of(done),  span_of(winners),
                                   span_of(events),       span_of(hidden)};
  without_gil([&](const Poll& poll) { fill(outputs, poll); });
  auto endings = array_of<std::int16_t>(self.deals.endings(), kObservationSize);
  self.deals.write_endings(span_of(endings));
  const auto if_wanted = [](bool wanted, const py::object& array) { return wanted ? array : py::none(); };
  return py::make_tuple(py::make_tuple(observations, legal, players, rewards, done), winners,
                        if_wanted(self.with_events, events), if_wanted(self.with_hidden, hidden), endings);
}

using SavedRow = std::tuple<std::uint64_t, py::bytes, int, int>;

py::object progress_of(BatchObject& self) {
  const Busy busy(self.busy);
  if (!self.deals.is_ready()) return py::none();
  std::vector<SavedRow> rows;
  for (int row = 0; row < self.deals.size(); ++row) {
    const DealBatch::Progress progress = self.deals.progress(row);
    rows.emplace_back(progress.deals, progress.actions, progress.rewarded[0], progress.rewarded[1]);
  }
  return py::make_tuple(self.deals.seed(), rows);
}

void resume(BatchObject& self, std::uint64_t seed, const std::vector<SavedRow>& saved) {
  const Busy busy(self.busy);
  std::vector<DealBatch::Progress> rows;
  rows.reserve(saved.size());
  for (const auto& [deals, actions, first, second] : saved) rows.push_back({deals, actions, {first, second}});
  self.deals.resume(seed, rows);
}

py::tuple observe_views(py::handle given) {
  const std::vector<View> views = list_from<View>(given, "views", "View");
  std::ranges::for_each(views, refuse_forgotten);
  auto observations = array_of<std::int16_t>(views.size(), kObservationSize);
  auto legal = array_of<bool>(views.size(), kActions);
  auto events = array_of<std::int8_t>(views.size(), kEvents, 2);
  for (std::size_t row = 0; row < views.size(); ++row) {
    write_observation(views[row].position, span_of(observations), row);
    write_legal(views[row].legal(), span_of(legal), row);
    write_events(views[row], span_of(events), row);
  }
  return py::make_tuple(observations, legal, events);
}

}  // namespace

void bind_environments(py::module_& module) {
  py::class_<BatchObject>(module, "DealBatch")
      .def(py::init(&make_batch))
      .def("reset",
           [](BatchObject& self, py::handle given) {
             const std::uint64_t seed = seed_from(given);
             return filled(self, [&](const DealBatch::Outputs& outputs, const Poll& poll) {
               self.deals.reset(seed, outputs, poll);
             });
           })
      .def("step",
           [](BatchObject& self, const InputArray<std::int64_t>& given) {
             // A copy, as another thread could change the array once its actions have been checked.
             const std::vector<std::int64_t> actions(given.data(), given.data() + given.size());
             return filled(self, [&](const DealBatch::Outputs& outputs, const Poll& poll) {
               self.deals.step(actions, outputs, poll);
             });
           })
      .def("progress", &progress_of)
      .def("resume", &resume);
  module.attr("OBSERVATION_SIZE") = kObservationSize;
  module.def("observe_views", &observe_views);
  add_method(
      module.attr("View"), "observation",
      [](const View& view) {
        refuse_forgotten(view);
        auto observation = array_of<std::int16_t>(kObservationSize);
        write_observation(view.position, span_of(observation), 0);
        return observation;
      },
      "What this player knows now, as 352 numbers for a network. It leaves out the order of earlier "
      "actions.\n\n"
      "The first 336 are 14 planes of 24, which count the copies (0, 1 or 2) of each card id. The last six "
      "are plain counts, so scale them.\n\n"
      "| Entries | Hold |\n| --- | --- |\n"
      "| 0-23 | the hand, face-up cards included |\n"
      "| 24-47 | the hand's face-up cards |\n"
      "| 48-71 | the opponent's face-up cards; in the playoff, their whole hand |\n"
      "| 72-95 | the cards played to tricks, the card led included |\n"
      "| 96-119 | the card led, while it awaits the reply |\n"
      "| 120-143 | the upcard, until it is drawn |\n"
      "| 144-239 | own cards that served in a marriage; an around; a pinochle; a run or as a dix |\n"
      "| 240-335 | the same four planes for the opponent |\n"
      "| 336-339 | trump, one-hot: C, D, H, S |\n"
      "| 340-343 | the phase, one-hot: lead, reply, meld, over |\n"
      "| 344, 345 | 1 if it is this player's turn; 1 if this player dealt |\n"
      "| 346, 347 | tricks completed, draws included (0 to 24); face-down stock (23 to 0) |\n"
      "| 348, 349 | the scores: own, then the opponent's |\n"
      "| 350, 351 | card points won in this deal: own, then the opponent's |");
  add_method(
      module.attr("View"), "events",
      [](const View& view) {
        auto events = array_of<std::int8_t>(kEvents, 2);
        write_events(view, span_of(events), 0);
        return events;
      },
      "What this player has seen of the deal, in order, as 87 rows of a kind and an id.\n\n"
      "The kinds are 1 for a card dealt to this player, 2 for the card turned up, 3 for their own action, 4 "
      "for the opponent's, "
      "and 5 for a card that they drew. The rows after the last event are 0. A typed position has no "
      "events.");
}

}  // namespace pinochle::python
