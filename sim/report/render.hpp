// The one place where findings become text or JSON.
#pragma once

#include <warpcheck/report.hpp>

#include <string>

namespace warpcheck::sim {

/// Such as "queue.cu:14"; the path is relative if the file lies below the working directory.
std::string format_line(const source_line& line);

std::string render_finding(const finding& found);
std::string render_gap(const std::string& gap);
std::string render_notice(const std::string& notice);
std::string render_text(const results& found);
std::string render_json(const results& found);

bool has_error(const results& found);

/// Writes a word so that a POSIX shell reads it back unchanged.
std::string shell_quote(const std::string& word);

}  // namespace warpcheck::sim
