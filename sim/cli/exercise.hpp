// A small faulty program with its repair, as the lessons and the explanations are written: a comment that starts with
// a title, and code whose repair lies under `#ifdef FIXED`.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warpcheck::cli {

class Exercise {
 public:
  explicit Exercise(std::filesystem::path file);
  /// Those of a folder, in the order of their names.
  static std::vector<Exercise> all_in(const std::filesystem::path& folder);

  [[nodiscard]] std::string name() const { return path.stem(); }
  [[nodiscard]] std::string title() const;
  /// The comment after the title, as plain text.
  [[nodiscard]] std::string prose(bool fixed) const;
  /// The whole program in one of its two forms.
  [[nodiscard]] std::string source(bool fixed) const;
  /// The same without the comment at its top.
  [[nodiscard]] std::string code(bool fixed) const;

  std::filesystem::path path;

 private:
  [[nodiscard]] std::vector<std::string> lines(bool fixed) const;
};

}  // namespace warpcheck::cli
