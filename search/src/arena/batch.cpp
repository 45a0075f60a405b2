#include "arena/batch.hpp"

#include <algorithm>
#include <stdexcept>

#include "pinochle/notation.hpp"
#include "pinochle/search/objective.hpp"
#include "pinochle/search/parallel.hpp"

namespace pinochle {

DealBatch::DealBatch(Plan plan) : plan_(std::move(plan)), slots_(plan_.size) {
  plan_.threads = std::min(plan_.threads, plan_.size);
  endings_.resize(plan_.threads);
  // A Deal takes no target beyond the largest, which is out of reach under any sane points.
  if (plan_.scores.empty()) plan_.rules.target = plan_.opponent ? kMaxTarget : kNoTarget;
  for (const Scores scores : plan_.scores) Deal(shuffled_deck(0), plan_.rules, 1, scores).legal();
  if (plan_.opponent) deals_.assign(slots_.size(), Deal(shuffled_deck(0)));
  for (std::size_t row = 0; row < plan_.starts.size(); ++row) {
    if (without_target(plan_.starts[row].rules()) != plan_.rules)
      throw std::invalid_argument("deal " + std::to_string(row) + " has other rules than deal 0");
  }
}

template <class Work>
void DealBatch::each_row(const Poll& poll, Work work) {
  ready_ = false;
  run_on_threads(plan_.threads, poll, [&](int thread, const Poll& own_poll) {
    endings_[thread].clear();
    const std::size_t end = slots_.size() * (thread + 1) / plan_.threads;
    for (std::size_t row = slots_.size() * thread / plan_.threads; row < end; ++row)
      work(row, thread, own_poll);
  });
  ready_ = true;
}

Deck DealBatch::deck_of(std::size_t row) const {
  if (!plan_.starts.empty()) return plan_.starts[row].deck();
  const std::uint64_t number = slots_[row].dealt - 1;
  if (plan_.decks.empty()) return shuffled_deck(derive_seed(derive_seed(seed_, row), number));
  return plan_.decks[(number * slots_.size() + row) % plan_.decks.size()];
}

int DealBatch::points(const Table& table, int seat) const {
  return plan_.starts.empty() ? table.scores[seat] : points_so_far(table, seat, plan_.rules);
}

void DealBatch::deal(std::size_t row) {
  Slot& slot = slots_[row];
  if (!plan_.starts.empty()) {
    const State& state = plan_.starts[row].state();
    slot = {{state, state.gone(), Trail(plan_.starts[row].history())},
            state.legal(plan_.rules),
            1,
            {points(state.table, 0), points(state.table, 1)}};
    return;
  }
  // Against an opponent the learner keeps seat 0, and so has to deal half of the time.
  const int dealer = plan_.opponent ? 1 ^ static_cast<int>((row + slot.dealt) & 1) : 1;
  ++slot.dealt;
  const Deck deck = deck_of(row);
  slot.rewarded = plan_.scores.empty() ? Scores{} : plan_.scores[row];
  slot.world = {State::dealt(deck, plan_.rules, dealer, slot.rewarded), {}, {}};
  slot.legal = slot.world.state.legal(plan_.rules);
  if (plan_.opponent) deals_[row] = Deal(deck, plan_.rules, dealer, slot.rewarded);
}

// A dix can win the match before the learner has had a turn.
void DealBatch::deal_until_asked(std::size_t row, const Poll& poll) {
  constexpr int kMostTries = 1000;
  for (int tries = 0; tries < kMostTries; ++tries) {
    deal(row);
    let_opponent_play(row, poll);
    if (slots_[row].legal != 0 || !plan_.starts.empty()) return;
  }
  throw std::invalid_argument("with these decks and scores, every deal of row " + std::to_string(row) +
                              " ends before its first step");
}

void DealBatch::apply(std::size_t row, Action action) {
  Slot& slot = slots_[row];
  slot.world.apply(action, plan_.rules);
  slot.legal = slot.world.state.legal(plan_.rules);
  if (plan_.opponent) deals_[row].apply(action);
}

void DealBatch::let_opponent_play(std::size_t row, const Poll& poll) {
  if (!plan_.opponent) return;
  for (const Deal& deal = deals_[row]; !deal.is_over() && deal.player() == 1;) {
    if (poll) poll();
    std::optional<Agent>& agent = slots_[row].opponent;
    const std::uint64_t seed = derive_seed(derive_seed(~seed_, row), slots_[row].dealt);
    if (!agent || agent->seed() != seed) agent = plan_.opponent->with_seed(seed);
    apply(row, agent->cheats() ? agent->cheat(deal, poll) : agent->act(deal.view(1), poll));
  }
}

void DealBatch::show(std::size_t row, const Outputs& outputs) const {
  const TracedState& world = slots_[row].world;
  const int player = world.state.player();
  write_observation(world.state.position(player, world.gone), outputs.observations, row);
  // With one legal action, a finished row needs no care in a softmax.
  write_legal(world.state.is_over() ? bit_of(Action::kPass) : slots_[row].legal, outputs.legal, row);
  outputs.players[row] = static_cast<std::int8_t>(player);
  if (!outputs.events.empty()) write_events(deck_of(row), world, plan_.rules, outputs.events, row);
  if (!outputs.hidden.empty()) write_cards(world.state.hands[player ^ 1].concealed(), outputs.hidden, row);
}

void DealBatch::reset(std::uint64_t seed, const Outputs& outputs, const Poll& poll) {
  seed_ = seed;
  each_row(poll, [&](std::size_t row, int thread, const Poll& own_poll) {
    slots_[row].dealt = 0;
    deal_until_asked(row, own_poll);
    show(row, outputs);
    outputs.done[row] = slots_[row].legal == 0;
    if (outputs.done[row]) endings_[thread].push_back(slots_[row].world.moment().position);
  });
  std::ranges::fill(outputs.rewards, 0);
  std::ranges::fill(outputs.winners, -1);
}

void DealBatch::step(std::span<const std::int64_t> actions, const Outputs& outputs, const Poll& poll) {
  if (!ready_)
    throw std::invalid_argument("call reset() before step(), and after a step that was interrupted");
  if (actions.size() != slots_.size()) {
    throw std::invalid_argument("got " + std::to_string(actions.size()) + " actions for " +
                                std::to_string(slots_.size()) + " deals");
  }
  for (std::size_t row = 0; row < slots_.size(); ++row) {
    const std::int64_t id = actions[row];
    if (slots_[row].legal == 0 || (id >= 0 && id < kActions && (slots_[row].legal >> id & 1) != 0)) continue;
    throw std::invalid_argument("action " + std::to_string(id) + " is not legal in row " +
                                std::to_string(row) + ", which may choose from " +
                                actions_to_text(slots_[row].legal));
  }
  each_row(poll, [&](std::size_t row, int thread, const Poll& own_poll) {
    Slot& slot = slots_[row];
    const State& state = slot.world.state;
    const int actor = state.player();
    if (!state.is_over()) apply(row, action_with_id(static_cast<int>(actions[row])));
    let_opponent_play(row, own_poll);
    for (const int seat : {0, 1}) {
      outputs.rewards[2 * row + seat] = points(state.table, seat) - slot.rewarded[seat];
      slot.rewarded[seat] += outputs.rewards[2 * row + seat];
    }
    outputs.done[row] = state.is_over();
    outputs.winners[row] =
        static_cast<std::int8_t>(state.table.winner == Table::kNobody ? -1 : state.table.winner);
    if (state.is_over()) {
      endings_[thread].push_back(state.position(actor, slot.world.gone));
      if (plan_.starts.empty()) deal_until_asked(row, own_poll);
    }
    show(row, outputs);
  });
}

std::size_t DealBatch::endings() const {
  std::size_t count = 0;
  for (const std::vector<Position>& own : endings_) count += own.size();
  return count;
}

void DealBatch::write_endings(std::span<std::int16_t> observations) const {
  std::size_t row = 0;
  for (const std::vector<Position>& own : endings_) {
    for (const Position& position : own) write_observation(position, observations, row++);
  }
}

DealBatch::Progress DealBatch::progress(int row) const {
  const Slot& slot = slots_[row];
  Progress progress{slot.dealt, {}, slot.rewarded};
  const int first = plan_.starts.empty() ? 0 : plan_.starts[row].history().size();
  for (int step = first; step < slot.world.trail.size(); ++step)
    progress.actions += static_cast<char>(slot.world.trail.action(step));
  return progress;
}

void DealBatch::resume(std::uint64_t seed, std::span<const Progress> rows) {
  if (rows.size() != slots_.size()) throw std::invalid_argument("this pickle is damaged");
  seed_ = seed;
  each_row(nullptr, [&](std::size_t row, int /*thread*/, const Poll& /*poll*/) {
    Slot& slot = slots_[row];
    slot.dealt = rows[row].deals - 1;
    deal(row);
    for (const unsigned char id : rows[row].actions) {
      if (id >= kActions || (slot.legal >> id & 1) == 0)
        throw std::invalid_argument("this pickle is damaged");
      apply(row, action_with_id(id));
    }
    slot.rewarded = rows[row].rewarded;
  });
}

}  // namespace pinochle
