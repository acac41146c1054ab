#include "sim/cli/exercise.hpp"

#include <algorithm>

#include "sim/platform/files.hpp"

namespace warpcheck::cli {
namespace {

constexpr std::string_view kFault = "// fault: ";

bool is_comment(const std::string& line) { return line.starts_with("//"); }

template <class Iterator>
std::string joined(Iterator begin, Iterator end, std::size_t skipped = 0) {
  std::string text;
  for (; begin != end; ++begin) text += begin->substr(std::min(skipped, begin->size())) + '\n';
  return text;
}

}  // namespace

Exercise::Exercise(std::filesystem::path file) : path(std::move(file)) {}

std::vector<Exercise> Exercise::all_in(const std::filesystem::path& folder) {
  std::vector<Exercise> all;
  for (const auto& file : std::filesystem::directory_iterator(std::filesystem::canonical(folder))) {
    if (file.path().extension() == ".cu") all.emplace_back(file.path());
  }
  std::ranges::sort(all, {}, &Exercise::path);
  return all;
}

std::vector<std::string> Exercise::lines(bool fixed) const {
  std::vector<std::string> kept;
  bool is_inside = false;
  bool is_wanted = true;
  for (const std::string& line : lines_of(path)) {
    if (line == "#ifdef FIXED" || line == "#ifndef FIXED") {
      is_inside = true;
      is_wanted = fixed == (line == "#ifdef FIXED");
    } else if (is_inside && (line == "#else" || line == "#endif")) {
      is_inside = line == "#else";
      is_wanted = !is_inside || !is_wanted;
    } else if (is_wanted && !line.starts_with(kFault)) {
      kept.push_back(line);
    }
  }
  return kept;
}

std::string Exercise::title() const { return line_of(path, 1).substr(3); }

std::string Exercise::prose(bool fixed) const {
  const std::vector<std::string> all = lines(fixed);
  return joined(all.begin() + 1, std::ranges::find_if_not(all, is_comment), 3);
}

std::string Exercise::source(bool fixed) const {
  const std::vector<std::string> all = lines(fixed);
  return joined(all.begin(), all.end());
}

std::string Exercise::code(bool fixed) const {
  const std::vector<std::string> all = lines(fixed);
  return joined(std::ranges::find_if_not(all, is_comment), all.end());
}

}  // namespace warpcheck::cli
