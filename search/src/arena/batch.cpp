#include "arena/batch.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "pinochle/notation.hpp"
#include "pinochle/random.hpp"
#include "pinochle/search/objective.hpp"

namespace pinochle {
namespace {

// The eight bits of a byte, one to an entry.
template <class Entry>
constexpr auto kBitsOfByte = [] {
  std::array<std::array<Entry, 8>, 256> table{};
  for (unsigned byte = 0; byte < 256; ++byte) {
    for (const int bit : BitsOf(byte)) table[byte][bit] = 1;
  }
  return table;
}();

std::int16_t* write_counts(Cards cards, std::int16_t* out) {
  using Eight [[gnu::vector_size(16)]] = std::int16_t;
  const auto spread = [](Faces bits) { return std::bit_cast<Eight>(kBitsOfByte<std::int16_t>[bits & 255]); };
  for (int shift = 0; shift < kFaces; shift += 8) {
    const Eight counts = spread(cards.first() >> shift) + spread(cards.second() >> shift);
    std::memcpy(out + shift, &counts, sizeof counts);
  }
  return out + kFaces;
}

}  // namespace

void observe(const Position& position, std::span<std::int16_t, kObservationSize> observation) {
  const Table& table = position.table;
  const Cards led(table.phase == Phase::kReply ? table.led.bit() : 0, 0);
  const Cards upcard(table.in_playoff() ? 0 : position.upcard.bit(), 0);
  std::int16_t* out = observation.data();
  for (const Cards cards :
       {position.own.held, position.own.face_up, position.other.held, position.gone, led, upcard}) {
    out = write_counts(cards, out);
  }
  for (const Cards cards : position.own.served) out = write_counts(cards, out);
  for (const Cards cards : position.other.served) out = write_counts(cards, out);
  std::fill_n(out, 8, 0);
  out[static_cast<int>(table.trump)] = 1;
  out[4 + static_cast<int>(table.phase)] = 1;
  out[8] = static_cast<std::int16_t>(position.is_my_turn());
  out[9] = static_cast<std::int16_t>(table.dealer == position.seat);
  out[10] = table.trick;
  out[11] = static_cast<std::int16_t>(position.face_down_stock());
  for (const int side : {0, 1}) {
    out[12 + side] = static_cast<std::int16_t>(std::min<int>(table.scores[position.seat ^ side], INT16_MAX));
    out[14 + side] = static_cast<std::int16_t>(table.card_points[position.seat ^ side]);
  }
}

DealBatch::DealBatch(int size, std::uint64_t seed, const Rules& rules)
    : rules_(without_target(rules)), slots_(size) {
  start(seed);
}

void DealBatch::start(std::uint64_t seed) {
  for (std::size_t row = 0; row < slots_.size(); ++row) {
    slots_[row].seed = derive_seed(seed, row);
    slots_[row].dealt = 0;
    deal(slots_[row]);
  }
}

void DealBatch::deal(Slot& slot) const {
  slot.state = State::dealt(shuffled_deck(derive_seed(slot.seed, slot.dealt++)), rules_);
  slot.legal = slot.state.legal(rules_);
  slot.gone = {};
  slot.rewarded = {};
}

void DealBatch::show(std::size_t row, const Outputs& outputs) const {
  const Slot& slot = slots_[row];
  observe(slot.state.position(slot.state.player(), slot.gone),
          outputs.observations.subspan(row * kObservationSize).first<kObservationSize>());
  for (int first = 0; first < kActions; first += 8) {
    std::memcpy(&outputs.legal[row * kActions + first], kBitsOfByte<bool>[slot.legal >> first & 255].data(),
                std::min(8, kActions - first));
  }
  outputs.players[row] = static_cast<std::int8_t>(slot.state.player());
}

void DealBatch::reset(std::uint64_t seed, const Outputs& outputs) {
  start(seed);
  for (std::size_t row = 0; row < slots_.size(); ++row) show(row, outputs);
  std::ranges::fill(outputs.rewards, 0);
  std::ranges::fill(outputs.done, false);
}

void DealBatch::step(std::span<const std::int64_t> actions, const Outputs& outputs) {
  if (actions.size() != slots_.size()) {
    throw std::invalid_argument("got " + std::to_string(actions.size()) + " actions for " +
                                std::to_string(slots_.size()) + " deals");
  }
  for (std::size_t row = 0; row < slots_.size(); ++row) {
    const std::int64_t id = actions[row];
    if (id >= 0 && id < kActions && (slots_[row].legal >> id & 1) != 0) continue;
    throw std::invalid_argument("action " + std::to_string(id) + " is not legal in row " +
                                std::to_string(row) + ", which may choose from " +
                                actions_to_text(slots_[row].legal));
  }
  for (std::size_t row = 0; row < slots_.size(); ++row) {
    Slot& slot = slots_[row];
    const Action action = action_with_id(static_cast<int>(actions[row]));
    if (is_play(action)) slot.gone.add(card_of(action));
    slot.state.apply(action, rules_);
    slot.legal = slot.state.legal(rules_);
    for (const int seat : {0, 1}) {
      outputs.rewards[2 * row + seat] = slot.state.table.scores[seat] - slot.rewarded[seat];
      slot.rewarded[seat] = slot.state.table.scores[seat];
    }
    outputs.done[row] = slot.state.is_over();
    if (slot.state.is_over()) deal(slot);
    show(row, outputs);
  }
}

}  // namespace pinochle
