#pragma once

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include "sim/platform/process.hpp"

namespace test {

using namespace warpcheck;
namespace fs = std::filesystem;

inline const fs::path kSource = WARPCHECK_SOURCE;
inline const std::string kTool = WARPCHECK_BUILD "/bin/warpcheck";

/// Where a program is on the PATH; empty if it is not.
fs::path find_program(const std::string& name);

struct Ran {
  int status = 0;
  std::string out;
  std::string err;
  nlohmann::json report;

  [[nodiscard]] bool prints(std::string_view words) const { return out.contains(words); }
  [[nodiscard]] bool says(std::string_view words) const { return err.contains(words); }
};

/// A directory in which commands run.
class Workspace {
 public:
  fs::path operator/(const std::string& name) const { return directory_ / name; }
  void write(const std::string& name, std::string_view contents) const;

  [[nodiscard]] Ran execute(const Command& command, std::string_view input = "") const;
  /// `warpcheck run`, with its JSON report.
  [[nodiscard]] Ran run(const Command& words, std::string_view input = "") const { return call("run", words, input); }
  /// The same for any command.
  [[nodiscard]] Ran call(const std::string& name, const Command& words, std::string_view input = "") const;

 private:
  ScratchDirectory directory_;
};

}  // namespace test

/// Skips the test, by name, on a machine that lacks the program.
#define NEEDS(program)                     \
  if (test::find_program(program).empty()) \
  return static_cast<void>(                \
      std::printf("skipped, as there is no %s: %s\n", program, doctest::getContextOptions()->currentTest->m_name))

#define CHECK_STATUS(command, expected)   \
  do {                                    \
    const test::Ran& checked = (command); \
    INFO(checked.out, checked.err);       \
    CHECK(checked.status == (expected));  \
  } while (false)
