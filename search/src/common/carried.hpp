// What an agent carries from one of its moves in a deal to the next.
#pragma once

#include <array>
#include <mutex>
#include <optional>
#include <utility>

#include "pinochle/view.hpp"

namespace pinochle {

// Whether `now` is a later view of the same player in what could be the same deal.
bool goes_on_from(const View& now, const View& then);

// A value is given back only for a view that goes on from the one that it was kept with. So it saves time,
// and tells nothing that the view does not. Threads may share it.
template <class Value>
class Carried {
 public:
  void keep(const View& view, Value value) {
    const std::scoped_lock lock(mutex_);
    by_seat_[view.position.seat].emplace(view, std::move(value));
  }
  // With the earlier view.
  std::optional<std::pair<View, Value>> recall(const View& view) const {
    const std::scoped_lock lock(mutex_);
    const auto& kept = by_seat_[view.position.seat];
    return kept && goes_on_from(view, kept->first) ? kept : std::nullopt;
  }

 private:
  mutable std::mutex mutex_;
  std::array<std::optional<std::pair<View, Value>>, 2> by_seat_;  // one agent may play both
};

}  // namespace pinochle
