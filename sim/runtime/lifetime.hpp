// The start and the end of a checked process, however it ends.
#pragma once

#include <chrono>

namespace warpcheck::sim {

/// Starts, once, the thread that shows a long launch's findings and ends the program on a timeout or an interrupt.
void start_watchdog();

/// Writes out what the program and its kernels have printed.
void flush_output();

/// Makes this process the one that reports. Processes that the program itself forks do not.
void adopt_process();

/// Finishes the device's work, writes the report, and returns the status with which the process must exit.
int final_status(int own_status);

inline constexpr std::chrono::seconds kPatienceWithLoops{20};
/// For a GPU thread that has not called in for that long. Ends the process, unless there is a `--timeout`.
void give_up_on_loop();

}  // namespace warpcheck::sim
