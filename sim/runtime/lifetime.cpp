#include "sim/runtime/lifetime.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <span>
#include <thread>

#include "sim/checks/describe.hpp"
#include "sim/diff/comparison.hpp"
#include "sim/engine/worker.hpp"
#include "sim/runtime/device_library.hpp"
#include "sim/runtime/kernel_calls.hpp"
#include "sim/runtime/simulator.hpp"

namespace warpcheck::sim {
namespace {

constexpr std::chrono::milliseconds kSamplePeriod{50};

std::atomic<int> interrupt{0};
std::atomic<pid_t> checked_process{0};

/// Ends the process with the findings so far. A signal of 0 means that the verdict gives the status.
[[noreturn]] void end_early(const std::string& reason, int signal_number) {
  // The thread that was cut short may hold a lock that the report needs.
  constexpr unsigned kSecondsToReport = 10;
  alarm(kSecondsToReport);
  Reporter& reporter = simulator().reporter();
  reporter.add_gap(reason);
  const int status = reporter.finish().value_or(kExitIncomplete);
  flush_output();
  if (signal_number == SIGINT || signal_number == SIGTERM) {
    static_cast<void>(std::signal(signal_number, SIG_DFL));
    kill(getpid(), signal_number);
    std::this_thread::sleep_for(std::chrono::seconds(1));
  }
  _exit(status);
}

void on_crash(int signal_number, siginfo_t* /*details*/, void* context) {
  if (getpid() != checked_process) {
    static_cast<void>(std::signal(signal_number, SIG_DFL));
    static_cast<void>(std::raise(signal_number));
    return;
  }
  const Pc pc = interrupted_at(context);
  if (warpcheck_running.thread != nullptr && signal_number != SIGABRT) {
    stop_kernel(pc, Trap::failure,
                signal_number == SIGFPE ? "an integer division by zero or overflow, whose result a GPU leaves undefined"
                                        : fmt::format("a crash ({})", strsignal(signal_number)));
  }
  end_early(fmt::format("the program was ended by a signal ({}) at {}", strsignal(signal_number),
                        describe_line(capture_stack(pc))),
            0);
}

// A second signal must not cut the report short: `timeout` sends one to the process and one to its group.
void on_interrupt(int signal_number) {
  interrupt = signal_number;
  if (getpid() == checked_process) return;
  static_cast<void>(std::signal(signal_number, SIG_DFL));
  static_cast<void>(std::raise(signal_number));
}

void catch_crashes() {
  static std::array<std::byte, std::size_t{1} << 20U> stack_for_overflows;
  stack_t stack{};
  stack.ss_sp = stack_for_overflows.data();
  stack.ss_size = stack_for_overflows.size();
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_sigaction = on_crash;
  // The handler may leave by switching fibers, and so must not leave the signal blocked.
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int crash : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) sigaction(crash, &action, nullptr);
}

/// A loop that makes no access reaches no hook, and so only this thread can end it.
bool a_thread_is_lost() {
  constexpr unsigned kSamplesToGiveUp = kPatienceWithLoops / kSamplePeriod;

  static auto& last = *new std::vector<std::pair<std::uint64_t, unsigned>>;
  const std::vector<std::uint64_t> pulses = Worker::all_pulses();
  last.resize(pulses.size());
  bool is_lost = false;
  for (std::size_t index = 0; index < pulses.size(); ++index) {
    auto& [pulse, samples] = last[index];
    samples = pulse == pulses[index] && Worker::is_working(pulse) ? samples + 1 : 0;
    pulse = pulses[index];
    is_lost = is_lost || samples > kSamplesToGiveUp;
  }
  return is_lost;
}

void watch() {
  using namespace std::chrono_literals;
  constexpr auto kPreviewPeriod = 3s;
  const auto start = std::chrono::steady_clock::now();
  const double timeout = simulator().options().timeout;
  for (auto next_preview = start + kPreviewPeriod;; std::this_thread::sleep_for(kSamplePeriod)) {
    const auto now = std::chrono::steady_clock::now();
    if (interrupt != 0) end_early("the program was interrupted", interrupt);
    if (timeout > 0 && now - start > std::chrono::duration<double>(timeout)) {
      end_early(fmt::format("--timeout stopped the program after {} s", timeout), 0);
    }
    if (simulator().options().checks != "none" && a_thread_is_lost()) give_up_on_loop();

    if (now < next_preview) continue;
    simulator().reporter().preview();
    next_preview = now + kPreviewPeriod;
  }
}

Simulator* load() {
  try {
    auto* made = new Simulator;
    adopt_process();
    catch_crashes();
    return made;
  } catch (const std::exception& error) {
    fmt::print(stderr, "warpcheck: {}\n", error.what());
    _exit(dynamic_cast<const UsageError*>(&error) != nullptr ? kExitUsage : kExitIncomplete);
  }
}

constinit std::span<char*> arguments_of_main;

// The loader calls this before any static object is made.
[[gnu::constructor(101)]] void note_arguments(int count, char** words) {
  if (count > 0) arguments_of_main = {words + 1, words + count};
}

void restore_arguments(const std::vector<std::string>& real) {
  for (std::size_t index = 0; index < std::min(real.size(), arguments_of_main.size()); ++index) {
    if (arguments_of_main[index] == kArgumentUnderDebugger) arguments_of_main[index] = strdup(real[index].c_str());
  }
}

/// The program's own static objects are made after this one, and destroyed before it.
const struct Lifetime {
  Lifetime() {
    if (simulator().options().debugs) restore_arguments(simulator().options().program_arguments);
    if (simulator().options().timeout > 0) start_watchdog();
  }
  Lifetime(const Lifetime&) = delete;
  Lifetime& operator=(const Lifetime&) = delete;
  ~Lifetime() {
    if (const int status = final_status(-1); status != -1) {
      flush_output();
      _exit(status);
    }
  }
} kLifetime;

}  // namespace

Simulator& simulator() {
  static Simulator* const instance = load();
  return *instance;
}

void flush_output() {
  flush_kernel_output();
  std::cout.flush();
  static_cast<void>(std::fflush(nullptr));
}

void give_up_on_loop() {
  if (simulator().options().timeout > 0) return;
  end_early(
      fmt::format(
          "a GPU thread has hardly touched memory for {} s, and so is taken to loop for ever; --timeout lets it run on",
          kPatienceWithLoops.count()),
      0);
}

void adopt_process() { checked_process = getpid(); }

void start_watchdog() {
  // A process that forks can have no other thread.
  if (simulator().options().explores) return;
  static std::once_flag started;
  std::call_once(started, [] {
    std::thread(watch).detach();
    for (const int request : {SIGINT, SIGTERM}) {
      struct sigaction current{};
      sigaction(request, nullptr, &current);
      if (current.sa_handler == SIG_DFL) static_cast<void>(std::signal(request, on_interrupt));
    }
  });
}

int final_status(int own_status) {
  if (getpid() != checked_process) return own_status;
  if (warpcheck_running.thread != nullptr) end_early("a kernel called exit", 0);
  const Simulator::Call call = call_simulator();
  call->streams().host_wait(call->streams().capture_all());
  if (Comparison* comparison = call->comparison()) call->reporter().add(comparison->finish());
  return call->reporter().finish().value_or(own_status);
}

}  // namespace warpcheck::sim
