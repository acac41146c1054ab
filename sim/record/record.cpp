// A record is a line "warpcheck record VERSION CHECKSUM", and then CBOR.
#include "sim/record/record.hpp"

#include <fmt/format.h>
#include <xxhash.h>
#include <nlohmann/json.hpp>

#include <sstream>

#include "sim/options/options.hpp"
#include "sim/platform/files.hpp"

template <>
struct nlohmann::adl_serializer<warpcheck::record::Bytes> {
  static void to_json(json& field, const warpcheck::record::Bytes& bytes) { field = json::binary(bytes); }
  static void from_json(const json& field, warpcheck::record::Bytes& bytes) { bytes = field.get_binary(); }
};

namespace warpcheck::record {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SeenState, words, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Buffer, number, name, address, size, before, after)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Launch, grid, block, buffers, states)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LitmusTest, file, source, skipped, terms, states)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Record, device, toolkit, files, source, arguments, launches, litmus)

namespace {

constexpr std::string_view kMagic = "warpcheck record ";
constexpr std::string_view kVersion = "1 ";

std::string checksum(std::string_view bytes) { return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size())); }

bool is_consistent(const Record& record) {
  for (const Launch& launch : record.launches) {
    std::uint64_t words = 0;
    for (const Buffer& buffer : launch.buffers) {
      words += (buffer.size + 7) / 8;
      for (const Bytes* contents : {&buffer.before, &buffer.after}) {
        if (!contents->empty() && contents->size() != buffer.size) return false;
      }
    }
    if (std::ranges::any_of(launch.states, [&](const SeenState& state) { return state.words.size() != words; }))
      return false;
  }
  return std::ranges::all_of(record.litmus, [](const LitmusTest& test) {
    return std::ranges::all_of(test.states,
                               [&](const SeenState& state) { return state.words.size() == test.terms.size(); });
  });
}

}  // namespace

Record load(const std::filesystem::path& path) { return parse(read_file(path), path); }

std::string with_header(const std::string& body) {
  return fmt::format("{}{}{}\n", kMagic, kVersion, checksum(body)) + body;
}

Record parse(const std::string& text, const std::filesystem::path& path) {
  if (!text.starts_with(kMagic))
    throw UsageError(fmt::format("{} is not a record from `warpcheck record`", path.string()));
  const std::string_view rest = std::string_view(text).substr(kMagic.size());
  const std::size_t line_end = rest.find('\n');
  if (line_end != std::string_view::npos && !rest.starts_with(kVersion))
    throw UsageError(fmt::format("{} is in a later format than this warpcheck reads", path.string()));
  const std::string_view body = rest.substr(line_end + 1);
  if (line_end != std::string_view::npos &&
      rest.substr(kVersion.size(), line_end - kVersion.size()) == checksum(body)) {
    try {
      auto record = nlohmann::json::from_cbor(body).get<Record>();
      if (is_consistent(record)) return record;
    } catch (const nlohmann::json::exception& error) {
      throw UsageError(fmt::format("{} is damaged: {}", path.string(), error.what()));
    }
  }
  throw UsageError(fmt::format("{} is damaged: copy it again as a binary file, or record again", path.string()));
}

void save(const Record& record, const std::filesystem::path& path) {
  std::string body;
  nlohmann::json::to_cbor(record, body);
  replace_file(path, with_header(body));
}

void read_dump(const std::filesystem::path& path, Record& record) {
  std::istringstream items(read_file(path));
  const auto next = [&] { return nlohmann::json::from_cbor(items, false); };
  const nlohmann::json machine = next();
  record.device = machine.at("device");
  record.toolkit = machine.at("toolkit");
  for (LitmusTest& test : record.litmus) {
    if (test.skipped.empty()) next().get_to(test.states);
  }
  while (items.peek() != EOF) record.launches.push_back(next().get<Launch>());
}

std::string digest_of_source(std::string_view text) {
  std::string kept;
  const auto after = [&](std::string_view closer) {
    return std::min(text.find(closer, 2), text.size() - closer.size()) + closer.size();
  };
  for (std::size_t length = 0; !text.empty(); text.remove_prefix(length)) {
    length = 1;
    if (text.starts_with("//") || text.starts_with("/*")) {
      length = after(text[1] == '/' ? "\n" : "*/");
    } else if (text.front() == '"') {
      while (length < text.size() && text[length] != '"' && text[length] != '\n')
        length += text[length] == '\\' ? 2 : 1;
      length = std::min(length + 1, text.size());
      kept += text.substr(0, length);
    } else if (std::isspace(static_cast<unsigned char>(text.front())) == 0) {
      kept += text.front();
    }
  }
  return checksum(kept);
}

}  // namespace warpcheck::record
