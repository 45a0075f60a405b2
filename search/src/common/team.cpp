#include "common/team.hpp"

#include <chrono>

namespace pinochle {
namespace {

struct Stopped : std::exception {};

}  // namespace

Team::Team(int threads, Poll poll)
    : obey_([this] {
        if (stopped_.load(std::memory_order_relaxed)) throw Stopped();
      }),
      leaders_poll_(std::move(poll)) {
  if (threads <= 1) return;
  leaders_poll_ = [this, given = std::move(leaders_poll_)] {
    obey_();
    if (given) given();
  };
  helpers_.reserve(threads - 1);
  try {
    for (int thread = 1; thread < threads; ++thread) helpers_.emplace_back([this, thread] { help(thread); });
  } catch (...) {
    dismiss();
    throw;
  }
}

void Team::run(const std::function<void(int)>& work) {
  if (helpers_.empty()) return work(0);
  work_ = &work;
  busy_ = static_cast<int>(helpers_.size());
  ++runs_;
  wake();
  const auto all_are_done = [this] { return busy_ == 0; };
  attempt([&] {
    work(0);
    wait_until(all_are_done, leaders_poll_);
  });
  wait_until(all_are_done, nullptr);
  if (error_) std::rethrow_exception(error_);
}

void Team::share(int tasks, const std::function<void(int, int)>& work) {
  std::atomic<int> next = 0;
  run([&](int thread) {
    for (int task = next++; task < tasks; task = next++) work(task, thread);
  });
}

void Team::help(int thread) {
  for (unsigned done = 0;; ++done) {
    wait_until([&] { return runs_ != done; }, nullptr);
    if (work_ == nullptr) return;
    attempt([&] { (*work_)(thread); });
    if (--busy_ == 0) wake();
  }
}

// Only the first error is kept: those after it may be no more than `Stopped`.
void Team::attempt(const std::function<void()>& task) {
  try {
    task();
  } catch (...) {
    if (!stopped_.exchange(true)) error_ = std::current_exception();
  }
}

// Waking a thread takes longer than many a piece of work, so it stays awake for a while.
void Team::wait_until(const std::function<bool()>& ready, const Poll& poll) {
  using namespace std::chrono_literals;
  const auto bedtime = std::chrono::steady_clock::now() + 1ms;
  while (!ready() && std::chrono::steady_clock::now() < bedtime) std::this_thread::yield();
  while (!ready()) {
    if (poll) poll();
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, 10ms, ready);
  }
}

void Team::wake() {
  const std::scoped_lock lock(mutex_);
  changed_.notify_all();
}

void Team::dismiss() {
  work_ = nullptr;
  ++runs_;
  wake();
  for (std::thread& helper : helpers_) helper.join();
}

}  // namespace pinochle
