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
  invalid_pointer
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
};

struct results {
  std::vector<finding> findings;
  std::vector<std::string> gaps;     ///< why the check is incomplete; empty if it is not
  std::vector<std::string> notices;  ///< warnings about code that runs here but would not build for a GPU
};

/// The kind as reports spell it, such as "data-race".
WARPCHECK_API std::string_view name_of(finding_kind kind);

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
  [[nodiscard]] bool has(finding_kind kind) const;
  [[nodiscard]] const std::vector<finding>& findings() const;
  [[nodiscard]] const std::vector<std::string>& gaps() const;
  [[nodiscard]] const std::vector<std::string>& notices() const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string json() const;

 private:
  const results& read() const;

  results results_;
  mutable bool read_;
};

}  // namespace warpcheck
