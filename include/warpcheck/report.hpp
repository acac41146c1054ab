// What a check found, as data.
#pragma once

#include <warpcheck/detail/abi.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warpcheck {

enum class finding_kind : std::uint8_t {
  data_race,
  scope_race,
  atomicity_violation,
  barrier_divergence,
  warp_mask,
  deadlock,
  out_of_bounds,
  misaligned,
  uninitialized_read,
  use_after_free,
  invalid_pointer,
  hardware_mismatch  ///< only from `warpcheck diff`
};

enum class severity : std::uint8_t { warning, error };

/// A line of the user's code.
struct source_line {
  std::string file;
  int line = 0;
  std::string function;
};

struct site : source_line {
  std::string action;                ///< such as "atomic add (relaxed, device)"
  std::string actor;                 ///< such as "block 2, thread 40"
  std::vector<source_line> callers;  ///< innermost first, where the line lies in a helper function

  /// How the simulator numbers the block, the thread and the instruction; the block is 0 if there is none.
  struct {
    std::uint32_t block = 0;
    std::uint16_t thread = 0;
    std::uintptr_t instruction = 0;
    std::size_t events_before = SIZE_MAX;  ///< of the execution, when the fault was met
  } origin;
};

/// One step of an execution that shows a fault.
struct event : site {
  std::string location;
  std::string value;  ///< that a load got or a store left
  std::string found;  ///< that an update replaced
  /// In place of an index: it is no load; it got what memory held at the start; its store is left out.
  enum : std::int8_t { reads_nothing = -1, reads_initial = -2, reads_unshown = -3 };
  int read_from = reads_nothing;  ///< the index of the event that stored what this one read
  bool is_at_fault = false;
};

/// What to put in place of one line. It may be several lines, or none.
struct edit {
  std::string file;
  int line = 0;
  std::string text;
};

struct finding {
  finding_kind kind = finding_kind::data_race;
  warpcheck::severity severity = severity::error;
  std::string message;
  std::vector<site> sites;
  std::vector<std::string> notes;
  std::string kernel;
  std::string memory;
  std::string help;
  std::string cause;   ///< where the fix goes, if that is known; races with one cause make one finding
  std::string replay;  ///< empty unless the command is known to reproduce the finding
  std::uint64_t count = 1;
  std::vector<edit> fix;       ///< all the changes that `help` asks for, or none
  std::vector<event> witness;  ///< only under `--html`
};

struct results {
  std::vector<finding> findings;
  std::vector<std::string> gaps;  ///< why the check is incomplete; empty if it is not
  std::vector<std::string>
      notices;  ///< warnings about code that would not build for a GPU, or computes otherwise there
  std::vector<finding> suppressed;
};

/// The kind as reports spell it, such as "data-race".
inline std::string_view name_of(finding_kind kind) {
  constexpr const char* kNames[]{"data-race",          "scope-race",     "atomicity-violation", "barrier-divergence",
                                 "warp-mask",          "deadlock",       "out-of-bounds",       "misaligned",
                                 "uninitialized-read", "use-after-free", "invalid-pointer",     "hardware-mismatch"};
  return kNames[static_cast<std::size_t>(kind)];
}

/// The result of one launch. Destroying a report that nothing has read prints it and makes the process fail.
class WARPCHECK_API report {
 public:
  report(results found, bool already_printed);
  report(report&& other) noexcept;
  report& operator=(report&& other) noexcept;
  report(const report&) = delete;
  report& operator=(const report&) = delete;
  ~report();

  /// The check was complete and found no error. There may be warnings.
  [[nodiscard]] bool clean() const;
  /// There is an error of this kind.
  [[nodiscard]] bool has(finding_kind kind) const {
    // NOLINTNEXTLINE(readability-use-anyofallof): <algorithm> would slow every build down
    for (const finding& found : findings()) {
      if (found.kind == kind && found.severity == severity::error) return true;
    }
    return false;
  }
  [[nodiscard]] const std::vector<finding>& findings() const { return read().findings; }
  [[nodiscard]] const std::vector<std::string>& gaps() const { return read().gaps; }
  [[nodiscard]] const std::vector<std::string>& notices() const { return read().notices; }
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string json() const;

 private:
  const results& read() const {
    read_ = true;
    return results_;
  }

  results results_;
  mutable bool read_;
};

}  // namespace warpcheck
