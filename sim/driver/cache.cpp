// A program is stored under a hash of all that went into it. Working that hash out takes a run of the preprocessor, so
// a manifest remembers it for as long as none of the files and directories involved has changed.
#include "sim/driver/cache.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <chrono>
#include <cstdlib>
#include <ctime>
#include <sstream>

#include "sim/driver/builder.hpp"
#include "sim/driver/toolchain.hpp"
#include "sim/options/options.hpp"

namespace warpcheck::driver {
namespace {

namespace fs = std::filesystem;

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

fs::path cache_directory() {
  fs::path directory = environment("WARPCHECK_CACHE");
  if (directory.empty()) {
    const fs::path caches = environment("XDG_CACHE_HOME");
    if (caches.empty() && environment("HOME").empty())
      throw UsageError("set HOME or WARPCHECK_CACHE, for the build cache");
    directory = (caches.empty() ? fs::path(environment("HOME")) / ".cache" : caches) / "warpcheck";
  }
  // Only its owner can do this, and others must not be able to plant a program in it.
  directory /= "programs";
  fs::create_directories(directory);
  fs::permissions(directory, fs::perms::owner_all);
  return fs::absolute(directory);
}

std::string hash(const Command& parts) {
  XXH128_hash_t sum{};
  for (const std::string& part : parts) {
    const XXH128_hash_t next = XXH3_128bits_withSeed(part.data(), part.size(), sum.low64);
    sum = {next.low64, next.high64 ^ (sum.high64 * 3)};
  }
  return fmt::format("{:016x}{:016x}", sum.high64, sum.low64);
}

std::string key_of(const Job& job, const Command& flags) {
  Command parts = flags;
  parts.insert(parts.end(),
               {fs::current_path(), installation(), stamp_of(kHostCompiler).text, stamp_of(own_executable()).text,
                stamp_of(installation() / "lib" / "libwarpcheck_hooks.a").text});
  for (const char* name : {"CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH", "LIBRARY_PATH"})
    parts.push_back(environment(name));
  // What an options file holds shows only in the job.
  for (const Command* list : {&job.preprocessor_flags, &job.host_flags, &job.linker_flags}) {
    parts.insert(parts.end(), list->begin(), list->end());
  }
  for (const Input& input : job.inputs)
    parts.insert(parts.end(), {input.path, std::to_string(static_cast<int>(input.language))});
  parts.insert(parts.end(), {job.debug ? "debug" : "", job.standard, std::to_string(job.architecture),
                             job.for_lock_step ? "lock step" : "", job.for_debugger ? "debugger" : "",
                             job.is_unchecked ? "unchecked" : ""});
  for (const std::string& directory : job.linker_flags) {
    for (const std::string& library : job.linker_flags) {
      if (!directory.starts_with("-L") || !library.starts_with("-l")) continue;
      parts.push_back(stamp_of(fmt::format("{}/lib{}.a", directory.substr(2), library.substr(2))).text);
    }
  }
  return hash(parts);
}

/// A manifest is the program's name, then paths and their stamps, each ended by a NUL.
std::optional<fs::path> program_in(const fs::path& manifest) {
  if (!fs::exists(manifest)) return std::nullopt;
  std::istringstream fields(read_file(manifest));
  std::string name;
  std::getline(fields, name, '\0');
  for (std::string path, stamp; std::getline(fields, path, '\0') && std::getline(fields, stamp, '\0');) {
    if (stamp_of(path).text != stamp) return std::nullopt;
  }
  const fs::path program = manifest.parent_path() / name;
  return fs::is_regular_file(program) ? std::optional(program) : std::nullopt;
}

/// Empty if a file is so new that it may have changed while it was being read.
std::string manifest_for(const std::string& program, const Job& job, const std::vector<Unit>& units,
                         std::time_t started) {
  std::set<std::string> paths;
  for (const Unit& unit : units) paths.insert(unit.files.begin(), unit.files.end());
  // A new header in one of these directories could hide one that was used.
  for (const std::string& file : std::set(paths)) paths.insert(fs::absolute(file).parent_path());
  for (std::size_t index = 1; index < job.preprocessor_flags.size(); ++index) {
    const std::string& flag = job.preprocessor_flags[index - 1];
    if (flag == "-I" || flag == "-isystem") paths.insert(job.preprocessor_flags[index]);
  }
  std::string manifest = program + '\0';
  for (const std::string& path : paths) {
    const FileStamp stamp = stamp_of(path);
    if (stamp.changed_at_seconds >= started - 1) return {};
    manifest += path + '\0' + stamp.text + '\0';
  }
  return manifest;
}

void drop_old_entries(const fs::path& directory) {
  constexpr std::chrono::days kKept{14};
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory, ignored)) {
    const fs::file_time_type written = entry.last_write_time(ignored);
    if (!ignored && written < fs::file_time_type::clock::now() - kKept) fs::remove_all(entry.path(), ignored);
  }
}

}  // namespace

fs::path cached_program(const Job& job, const Command& flags) {
  const fs::path directory = cache_directory();
  const std::string key = key_of(job, flags);
  const fs::path manifest = directory / (key + ".manifest");
  if (const std::optional<fs::path> program = program_in(manifest)) return *program;

  const std::time_t started = std::time(nullptr);
  const Builder builder(job, directory);
  const std::vector<Unit> units = builder.translate_all();
  Command contents{key};
  for (const Unit& unit : units) {
    contents.push_back(unit.input.language == Language::linker_input ? read_file(unit.input.path) : unit.text);
  }
  const std::string name = hash(contents);
  // Renaming is atomic, so a concurrent run sees a whole file or none.
  if (!fs::exists(directory / name)) {
    drop_old_entries(directory);
    const fs::path linked = builder.scratch_file(".out");
    run_or_fail(builder.link_command(builder.compile_all(units), linked), "the program does not link");
    fs::rename(linked, directory / name);
  }
  if (const std::string text = manifest_for(name, job, units, started); !text.empty()) {
    const fs::path written = builder.scratch_file(".manifest");
    write_file(written, text);
    fs::rename(written, manifest);
  }
  return directory / name;
}

}  // namespace warpcheck::driver
