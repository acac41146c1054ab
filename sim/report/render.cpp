#include "sim/report/render.hpp"

#include <fmt/format.h>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>

#include <algorithm>
#include <array>
#include <filesystem>
#include <sstream>

#include "sim/platform/files.hpp"

namespace warpcheck::sim {
namespace {

std::string quote(std::string text, int number, char sign) {
  constexpr std::size_t kLongest = 200;
  boost::trim(text);
  // A source file is not to drive the user's terminal.
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' ' || letter == '\x7f'; }, ' ');
  if (text.size() > kLongest) text = text.substr(0, text.rfind(' ', kLongest)) + " ...";
  return !text.empty() ? fmt::format("  {:>5} {} {}\n", number, sign, text) : std::string();
}

std::string render_edit(const edit& change) {
  const std::string old = line_of(change.file, change.line);
  std::string text = fmt::format("  fix: {}\n", format_line({change.file, change.line}));
  std::string added;
  bool is_kept = false;
  std::istringstream lines(change.text);
  for (std::string line; std::getline(lines, line);) {
    is_kept = is_kept || line == old;
    added += quote(line, change.line, line == old ? '|' : '+');
  }
  return text + (is_kept ? "" : quote(old, change.line, '-')) + added;
}

std::string shell_quote(const std::string& word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("_-+=/.,:@%").contains(static_cast<char>(letter));
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  return '\'' + boost::replace_all_copy(word, "'", R"('\'')") + '\'';
}

}  // namespace

std::string_view severity_name(severity level) { return level == severity::error ? "error" : "warning"; }

std::optional<finding_kind> kind_named(std::string_view name) {
  for (unsigned kind = 0; kind <= static_cast<unsigned>(finding_kind::hardware_mismatch); ++kind) {
    if (name_of(static_cast<finding_kind>(kind)) == name) return static_cast<finding_kind>(kind);
  }
  return std::nullopt;
}

std::string format_line(const source_line& line) {
  std::error_code ignored;
  const std::string here = std::filesystem::current_path(ignored).string() + '/';
  return fmt::format(
      "{}:{}", here.size() > 1 && line.file.starts_with(here) ? line.file.substr(here.size()) : line.file, line.line);
}

std::string render_finding(const finding& found) {
  std::size_t line_width = 0;
  std::size_t action_width = 0;
  for (const site& place : found.sites) {
    line_width = std::max(line_width, format_line(place).size());
    action_width = std::max(action_width, place.action.size());
  }
  std::string text = fmt::format("{}[{}]: {}\n", severity_name(found.severity), name_of(found.kind), found.message);
  for (const site& place : found.sites) {
    text += boost::trim_right_copy(
        fmt::format("  --> {:{}}  {:{}}  {}", format_line(place), line_width, place.action, action_width, place.actor));
    text += '\n' + quote(line_of(place.file, place.line), place.line, '|');
    for (const source_line& caller : place.callers)
      text += fmt::format("        called from {}\n", format_line(caller));
  }
  for (const std::string& note : found.notes) text += fmt::format("  {}\n", note);
  const std::string count = found.count > 1 ? fmt::format("{} times", found.count) : std::string();
  for (const auto& [label, value] : {std::pair("kernel", &found.kernel), std::pair("memory", &found.memory),
                                     std::pair("seen", &count), std::pair("help", &found.help)}) {
    if (!value->empty()) text += fmt::format("  {}: {}\n", label, *value);
  }
  for (const edit& change : found.fix) text += render_edit(change);
  return text + (found.replay.empty() ? "" : fmt::format("  replay: {}\n", found.replay)) + '\n';
}

std::string render_gap(const std::string& gap) { return fmt::format("incomplete: {}\n", gap); }

std::string render_notice(const std::string& notice) { return fmt::format("warning: {}\n", notice); }

std::string render_text(const results& found) {
  std::string text;
  for (const finding& each : found.findings) text += render_finding(each);
  for (const std::string& notice : found.notices) text += render_notice(notice);
  for (const std::string& gap : found.gaps) text += render_gap(gap);
  return text;
}

bool has_error(const results& found) {
  return std::ranges::find(found.findings, severity::error, &finding::severity) != found.findings.end();
}

std::string counted(std::uint64_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

std::optional<int> exit_status(const results& found, bool strict) {
  if (has_error(found) || (strict && found.findings.size() + found.notices.size() > 0)) return kExitFindings;
  return found.gaps.empty() ? std::nullopt : std::optional(kExitIncomplete);
}

std::string replay_command(const Options& options, const std::string& option, const std::string& value) {
  if (options.command.empty()) return {};
  std::vector<std::string> words = options.command;
  if (!option.empty()) words.insert(words.end(), {option, value});
  if (!options.program_arguments.empty()) words.emplace_back("--");
  words.append_range(options.program_arguments);
  std::ranges::transform(words, words.begin(), shell_quote);
  return fmt::to_string(fmt::join(words, " "));
}

}  // namespace warpcheck::sim
