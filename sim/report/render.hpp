// The one place where findings become text.
#pragma once

#include <warpcheck/report.hpp>

#include <optional>
#include <string>

#include "sim/options/options.hpp"

namespace warpcheck::sim {

/// Such as "queue.cu:14"; the path is relative if the file lies below the working directory.
std::string format_line(const source_line& line);

std::string render_finding(const finding& found);
std::string render_gap(const std::string& gap);
std::string render_notice(const std::string& notice);
std::string render_text(const results& found);
std::string_view severity_name(severity level);
std::optional<finding_kind> kind_named(std::string_view name);
/// Such as "1 launch".
std::string counted(std::uint64_t count, std::string_view one, std::string_view many);

bool has_error(const results& found);

/// Empty if the status is to be the program's own.
std::optional<int> exit_status(const results& found, bool strict);

/// The command that the user gave, quoted for a shell, with one more option unless that is empty.
std::string replay_command(const Options& options, const std::string& option, const std::string& value);

}  // namespace warpcheck::sim
