#pragma once

#include <set>

#include "sim/driver/nvcc_flags.hpp"

namespace warpcheck::driver {

/// The host compiler has said what is wrong.
struct BuildFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The directory that holds our bin, include and lib.
const std::filesystem::path& installation();
/// One of the files of sim/share.
std::filesystem::path shared_file(const std::string& name);

/// One source, preprocessed and, if it is CUDA or HIP, rewritten.
struct Unit {
  Input input;
  std::string text;
  std::set<std::string> files;      ///< all that went into it
  std::set<std::string> own_files;  ///< those of them that are not system headers
  bool has_hooks = true;
};

/// Runs the host compiler for one job. Its methods throw BuildFailure, Unsupported and UsageError.
class Builder {
 public:
  explicit Builder(const Job& job,
                   const std::filesystem::path& scratch_parent = std::filesystem::temp_directory_path());

  [[nodiscard]] std::vector<Unit> translate_all() const;
  /// `object` is the name that a dependency file gives as its target.
  [[nodiscard]] Unit translate(const Input& input, const std::string& object = {}) const;
  /// Makes an object that a build system may link with the host compiler, and so without our flags.
  void compile_for_any_linker(const Unit& unit, const std::filesystem::path& object) const;
  /// Returns the objects, with the job's own objects and libraries in their places among them.
  [[nodiscard]] Command compile_all(const std::vector<Unit>& units) const;
  [[nodiscard]] Command link_command(const Command& objects, const std::filesystem::path& output) const;
  [[nodiscard]] bool includes_hip(const Input& input) const;
  [[nodiscard]] Command preprocess_command(const Input& input, bool has_hooks = true) const;

  [[nodiscard]] std::filesystem::path scratch_file(std::string_view extension) const;

 private:
  void compile(const Unit& unit, const std::filesystem::path& object) const;
  [[nodiscard]] Command language_flags(Language language, bool has_hooks) const;
  [[nodiscard]] std::string preprocess(Command command, const Input& input) const;

  const Job* job_;
  ScratchDirectory scratch_;
};

/// Throws BuildFailure with this message unless the tool succeeds.
void run_or_fail(const Command& command, const std::string& message);

}  // namespace warpcheck::driver
