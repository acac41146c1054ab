#include "sim/report/terminal.hpp"

#include <fmt/color.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <sstream>

namespace warpcheck::sim {
namespace {

std::string coloured(const std::string& line) {
  using Colour = fmt::terminal_color;
  const auto paint = [&](Colour colour, std::size_t length) {
    return fmt::format(fmt::emphasis::bold | fmt::fg(colour), "{}", line.substr(0, length)) +
           line.substr(std::min(length, line.size()));
  };
  if (line.starts_with("error[")) return paint(Colour::red, line.find(':'));
  if (line.starts_with("warning") || line.starts_with("incomplete:")) return paint(Colour::yellow, line.find(':'));
  if (line.starts_with("  -->")) return paint(Colour::blue, line.find(' ', 6));
  if (line.starts_with("  help:") || line.starts_with("  fix:")) return paint(Colour::cyan, line.find(':'));
  const std::size_t sign = line.find_first_not_of("0123456789 ");
  const bool is_edit = line.starts_with("  ") && sign != std::string::npos && sign > 2 &&
                       std::isdigit(line[sign - 2]) != 0 && (line[sign] == '+' || line[sign] == '-');
  return is_edit ? paint(line[sign] == '+' ? Colour::green : Colour::red, line.size()) : line;
}

}  // namespace

void print_report(const std::string& text) {
  if (text.empty()) return;
  std::string shown = text;
  if (isatty(STDERR_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr) {
    shown.clear();
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) shown += coloured(line) + '\n';
  }
  static_cast<void>(std::fputs(shown.c_str(), stderr));
}

}  // namespace warpcheck::sim
