// How long a search may run.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>

namespace pinochle {

// Called often during long work. It stops the work by throwing.
using Poll = std::function<void()>;

// A search stops at whichever limit comes first. Zero means no limit.
struct Budget {
  // Keeps visit counts within 31 bits.
  static constexpr int kMostIterations = 2'000'000'000;

  int iterations = 0;
  double ms = 0;
  Poll poll = nullptr;

  // The iterations of part `index`, when the work is split into `parts`.
  Budget part(int index, int parts) const {
    const int share = iterations / parts + (index < iterations % parts ? 1 : 0);
    return {iterations == 0 ? 0 : std::max(share, 1), ms, poll};
  }
};

// Spends one Budget.
class Timer {
 public:
  explicit Timer(const Budget& budget)
      : budget_(budget), limit_(budget.iterations > 0 ? budget.iterations : Budget::kMostIterations) {}

  // How many more iterations may follow `done`, at most `wanted`. The first are always allowed.
  int allows(std::int64_t done, int wanted = 1) {
    if (done >= next_look_ && !look(done)) return 0;
    return static_cast<int>(std::clamp<std::int64_t>(limit_ - done, 0, wanted));
  }

  // How many more, from 1 to `wanted`, will end in time at the pace of those that are `done`.
  int affords(std::int64_t done, int wanted) const {
    if (budget_.ms == 0) return wanted;
    const double elapsed = std::max(elapsed_ms(), 1e-6);
    const double fitting = static_cast<double>(done) * (budget_.ms - elapsed) / elapsed;
    return static_cast<int>(std::clamp<double>(fitting, 1, wanted));
  }

  double elapsed_ms() const {
    return std::chrono::duration<double, std::milli>(Clock::now() - start_).count();
  }
  bool is_late() const { return budget_.ms > 0 && elapsed_ms() >= budget_.ms; }
  // The budget without the time that has passed.
  Budget rest() const {
    return {budget_.iterations, budget_.ms > 0 ? std::max(budget_.ms - elapsed_ms(), 1e-6) : 0, budget_.poll};
  }

 private:
  using Clock = std::chrono::steady_clock;

  // Reads the clock about every 20 microseconds, however long an iteration takes.
  bool look(std::int64_t done) {
    constexpr double kMsBetweenLooks = 0.02;
    if (budget_.poll) budget_.poll();
    const double elapsed = elapsed_ms();
    const double stride = static_cast<double>(done) * kMsBetweenLooks / std::max(elapsed, kMsBetweenLooks);
    next_look_ = done + 1 + static_cast<std::int64_t>(stride);
    return done == 0 || budget_.ms == 0 || elapsed < budget_.ms;
  }

  const Budget& budget_;
  std::int64_t limit_;
  std::int64_t next_look_ = 0;
  Clock::time_point start_ = Clock::now();
};

}  // namespace pinochle
