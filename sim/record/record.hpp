// What a real GPU did with a program, or with litmus tests.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace warpcheck::record {

using Bytes = std::vector<std::uint8_t>;

/// A final state, and how many instances ended in it.
struct SeenState {
  std::vector<std::uint64_t> words;
  std::uint64_t count = 0;
};

struct Buffer {
  std::uint64_t number = 0;  ///< counts the program's allocations from 1; 0 for a variable
  std::string name;          ///< of a variable, mangled
  std::uint64_t address = 0;
  std::uint64_t size = 0;
  /// Each is empty if the contents are as they last were. A buffer starts as zeros.
  Bytes before, after;
};

struct Launch {
  std::array<unsigned, 3> grid{}, block{};
  std::vector<Buffer> buffers;
  /// Of a launch that was repeated. A state is all the buffers, each padded to whole words.
  std::vector<SeenState> states;
};

struct LitmusTest {
  std::string file;
  std::string source;              ///< a digest
  std::string skipped;             ///< why it was not run
  std::vector<std::string> terms;  ///< what the words of a state are
  std::vector<SeenState> states;
};

struct Record {
  std::string device;
  std::string toolkit;
  std::vector<std::string> files;
  std::string source;  ///< a digest of the program's own files, and of its macros
  std::vector<std::string> arguments;
  std::vector<Launch> launches;
  std::vector<LitmusTest> litmus;
};

/// Throws UsageError for a file that is not a whole record of a known version, and std::system_error.
Record load(const std::filesystem::path& path);
/// The same for the contents of that file.
Record parse(const std::string& text, const std::filesystem::path& path);
/// Makes a record's CBOR the contents of its file.
std::string with_header(const std::string& body);
/// Writes all of it or nothing.
void save(const Record& record, const std::filesystem::path& path);

/// Reads what the program on the GPU wrote: the device, then each launch, or the states of each test that is not
/// skipped.
void read_dump(const std::filesystem::path& path, Record& record);

/// The same for two texts that differ only in comments, spacing or line ends.
std::string digest_of_source(std::string_view text);

}  // namespace warpcheck::record
