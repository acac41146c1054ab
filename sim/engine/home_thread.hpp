#pragma once

#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>
#include <thread>

namespace warpcheck::sim {

/// x86 code finds a thread-local variable anew at each access. Arm code keeps its address in a register, even across a
/// switch of fibers, and so a waiting GPU thread has to resume on the OS thread that it left. Neither oneTBB nor OpenMP
/// can promise that.
#ifdef __x86_64__
inline constexpr bool kFibersMayMove = true;
#else
inline constexpr bool kFibersMayMove = false;
#endif

/// An OS thread that starts with its first job, and does one at a time. It must never be destroyed.
class HomeThread {
 public:
  std::future<void> start(std::function<void()> work) {
    std::call_once(started_, [this] { std::thread([this] { serve(); }).detach(); });
    std::packaged_task<void()> job(std::move(work));
    std::future<void> done = job.get_future();
    {
      const std::scoped_lock lock(mutex_);
      job_ = std::move(job);
    }
    has_job_.notify_one();
    return done;
  }

 private:
  [[noreturn]] void serve() {
    for (;;) {
      std::unique_lock lock(mutex_);
      has_job_.wait(lock, [this] { return job_.valid(); });
      std::packaged_task<void()> job = std::move(job_);
      lock.unlock();
      job();
    }
  }

  std::once_flag started_;
  std::mutex mutex_;
  std::condition_variable has_job_;
  std::packaged_task<void()> job_;
};

}  // namespace warpcheck::sim
