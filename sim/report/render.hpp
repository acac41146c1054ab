// The one place where findings become text or JSON.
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
std::string render_json(const results& found);

bool has_error(const results& found);

/// Empty if the status is to be the program's own.
std::optional<int> exit_status(const results& found, bool strict);

/// The command that the user gave, quoted for a shell, with one more option unless that is empty.
std::string replay_command(const Options& options, const std::string& option, const std::string& value);

}  // namespace warpcheck::sim
