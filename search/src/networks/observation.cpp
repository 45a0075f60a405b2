#include "networks/observation.hpp"

#include <algorithm>
#include <cstring>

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

enum Kind : std::uint8_t { kDealt = 1, kTurned, kOwnAction, kTheirAction, kDrawn };

// `drawn(trick, won)` is the player's card after that trick.
template <class Drawn>
void list_events(Cards dealt, Card turned, const Trail& trail, int seat, int draws, const Rules& rules,
                 Drawn drawn, std::span<std::int8_t> rows, std::size_t row) {
  std::int8_t* out = &rows[row * kEvents * 2];
  std::fill_n(out, kEvents * 2, 0);
  if (dealt.empty()) return;  // a typed position has no past
  const auto add = [&out](Kind kind, int id) {
    *out++ = static_cast<std::int8_t>(kind);
    *out++ = static_cast<std::int8_t>(id);
  };
  dealt.for_each([&](Card card) { add(kDealt, card.id()); });
  add(kTurned, turned.id());
  for (int step = 0, trick = 0; step < trail.size(); ++step) {
    const bool own = trail.player(step) == seat;
    add(own ? kOwnAction : kTheirAction, id_of(trail.action(step)));
    if (rules.leads_to_draw(trail.action(step)) && trick < draws) add(kDrawn, drawn(trick++, own).id());
  }
}

}  // namespace

void write_observation(const Position& position, std::span<std::int16_t> rows, std::size_t row) {
  const Table& table = position.table;
  const Cards led(table.phase == Phase::kReply ? table.led.bit() : 0, 0);
  const Cards upcard(table.in_playoff() ? 0 : position.upcard.bit(), 0);
  std::int16_t* out = &rows[row * kObservationSize];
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

void write_legal(Actions legal, std::span<bool> rows, std::size_t row) {
  for (int first = 0; first < kActions; first += 8)
    std::memcpy(&rows[row * kActions + first], kBitsOfByte<bool>[legal >> first & 255].data(),
                std::min(8, kActions - first));
}

void write_cards(Cards cards, std::span<std::int16_t> rows, std::size_t row) {
  write_counts(cards, &rows[row * kFaces]);
}

void write_events(const View& view, std::span<std::int8_t> rows, std::size_t row) {
  list_events(
      view.dealt, view.turned, Trail(view.history), view.position.seat, view.draw_count(), view.rules,
      [&](int trick, bool /*won*/) { return view.draws[trick]; }, rows, row);
}

void write_events(const Deck& deck, const TracedState& world, const Rules& rules, std::span<std::int8_t> rows,
                  std::size_t row) {
  const State& state = world.state;
  Cards dealt;
  for (const Card card :
       std::span(deck).subspan(state.player() == state.table.dealer ? kHandSize : 0, kHandSize))
    dealt.add(card);
  const auto drawn = [&](int trick, bool won) {
    const int slot = 2 * trick + (won ? 0 : 1);
    return slot == Stock::kUpcardSlot ? state.stock.upcard() : deck[kUpcardPlace + 1 + slot];
  };
  list_events(dealt, deck[kUpcardPlace], world.trail, state.player(),
              std::min<int>(state.table.trick, kStockTricks), rules, drawn, rows, row);
}

}  // namespace pinochle
