// The public record of a deal.
#pragma once

#include <array>
#include <cstdint>

#include "pinochle/action.hpp"
#include "pinochle/stock.hpp"

namespace pinochle {

// One action, with what it showed of its player's concealed cards.
struct Event {
  Cards revealed;
  Faces denied = 0;  // see faces_denied_by
  Action action = Action::kPass;
  std::uint8_t player = 0;

  bool operator==(const Event&) const = default;
};

class History {
 public:
  // Two cards a trick, a declaration after each stock trick, and the two dixes exchanged or shown for free.
  static constexpr int kCapacity = 2 * kTricks + kStockTricks + 2;

  void add(const Event& event) { events_[size_++] = event; }
  int size() const { return size_; }
  const Event& operator[](int index) const { return events_[index]; }
  const Event* begin() const { return events_.data(); }
  const Event* end() const { return events_.data() + size_; }

  bool operator==(const History&) const = default;

 private:
  std::array<Event, kCapacity> events_;
  int size_ = 0;
};

}  // namespace pinochle
