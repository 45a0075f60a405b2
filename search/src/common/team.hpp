// Threads that do one short piece of work after another together.
#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "pinochle/search/budget.hpp"

namespace pinochle {

// The thread that makes a team is its thread 0, and is the only one to call `poll`. If that or any work
// throws, the others are stopped, the exception is passed on, and the team is of no more use.
class Team {
 public:
  Team(int threads, Poll poll);
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team() { dismiss(); }

  int size() const { return static_cast<int>(helpers_.size()) + 1; }
  // For that thread's work to call.
  const Poll& poll(int thread) const { return thread == 0 ? leaders_poll_ : obey_; }

  // Each thread calls `work(thread)`.
  void run(const std::function<void(int)>& work);
  // Whichever thread is free calls `work(task, thread)` for the next task.
  void share(int tasks, const std::function<void(int, int)>& work);

 private:
  void help(int thread);
  void attempt(const std::function<void()>& task);
  void wait_until(const std::function<bool()>& ready, const Poll& poll);
  void wake();
  void dismiss();

  Poll obey_;
  Poll leaders_poll_;
  const std::function<void(int)>* work_ = nullptr;  // null dismisses the helpers
  std::atomic<unsigned> runs_ = 0;
  std::atomic<int> busy_ = 0;
  std::atomic<bool> stopped_ = false;
  std::exception_ptr error_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::thread> helpers_;
};

}  // namespace pinochle
