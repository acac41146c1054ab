// `record` and `diff`, against what a real H100 did.
#include <cmath>
#include <cstring>
#include <functional>
#include <set>

#include "harness.hpp"
#include "sim/record/record.hpp"

using namespace test;

namespace {

const fs::path kHardware = kSource / "tests/hardware";

fs::path record_of(const std::string& name) { return kHardware / "records" / (name + ".record"); }

struct Hardware : Workspace {
  [[nodiscard]] Ran diff(const fs::path& program) const {
    return call("diff", {program, "--against", record_of(program.stem())});
  }

  /// With one element of what a launch left in a buffer changed.
  template <class T>
  [[nodiscard]] Ran diff_planted(const fs::path& program, std::size_t launch, std::size_t buffer, std::size_t element,
                                 const std::function<T(T)>& change) const {
    record::Record planted = record::load(record_of(program.stem()));
    record::Bytes& bytes = planted.launches.at(launch - 1).buffers.at(buffer - 1).after;
    T value{};
    std::memcpy(&value, &bytes.at(element * sizeof value), sizeof value);
    value = change(value);
    std::memcpy(&bytes.at(element * sizeof value), &value, sizeof value);
    record::save(planted, *this / "planted.record");
    return call("diff", {program, "--against", "planted.record"});
  }

  [[nodiscard]] Ran diff_litmus(const fs::path& folder, const std::string& record, const std::string& model) const {
    Command words{"--against", record_of(record), "--model", model};
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
      if (entry.path().extension() == ".litmus") words.push_back(entry.path());
    }
    return call("diff", words);
  }
};

void check_mismatch(const Ran& ran, const std::string& words, const std::string& source) {
  CHECK_STATUS(ran, 66);
  INFO(ran.err);
  REQUIRE(ran.report["findings"].size() == 1);
  CHECK(ran.report["findings"][0]["kind"] == "hardware-mismatch");
  CHECK(ran.says(words));
  CHECK(ran.says(source));
}

}  // namespace

TEST_CASE_FIXTURE(Hardware, "the examples and the workloads agree with the GPU") {
  for (const std::string name :
       {"atomic_functions", "compaction", "producer_consumer", "racing_stores", "wide_counter"})
    CHECK_STATUS(diff(kSource / "examples" / (name + ".cpp")), 0);
  for (const std::string name : {"scatter", "compact", "histogram", "reduce", "matmul", "stencil", "scan", "locks"})
    CHECK_STATUS(diff(kSource / "tests/bench/workloads" / (name + ".cu")), 0);
}

TEST_CASE_FIXTURE(Hardware, "every atomic, shuffle and vote agrees bit for bit") {
  for (const char* name : {"atomics.cpp", "intrinsics.cu"}) {
    const Ran ran = diff(kHardware / name);
    CHECK_STATUS(ran, 0);
    CHECK(ran.report["hardware"]["launches"] > 10);
    for (const char* kind : {"reordered", "rounded", "unexplained"}) CHECK(ran.report["hardware"][kind] == 0);
  }
}

TEST_CASE_FIXTURE(Hardware, "order and rounding raise no alarm, in their launch or in the next") {
  const Ran ran = diff(kHardware / "legal_differences.cu");
  CHECK_STATUS(ran, 0);
  CHECK(ran.report["hardware"]["reordered"] > 0);
  CHECK(ran.report["hardware"]["rounded"] > 0);
}

TEST_CASE_FIXTURE(Hardware, "arithmetic that the host does otherwise is named by its line") {
  const Ran ran = diff(kHardware / "host_arithmetic.cu");
  for (const char* words : {"cu:4: a shift", "cu:5: a float does not fit", "cu:6: divide was stopped"})
    CHECK(ran.says(words));
}

TEST_CASE_FIXTURE(Hardware, "a racy cell is shown as the race, with what the GPU did") {
  const Ran ran = call("diff", {kSource / "examples/compaction.cpp", "--against", record_of("compaction.wrong")});
  REQUIRE(ran.report["findings"].size() == 1);
  CHECK(ran.report["findings"][0]["kind"] == "atomicity-violation");
  CHECK(ran.says("on the GPU and"));
}

TEST_CASE_FIXTURE(Hardware, "a planted wrong atomic is caught") {
  check_mismatch(diff_planted<unsigned>(kSource / "tests/bench/workloads/histogram.cu", 2, 2, 17,
                                        [](unsigned count) { return count - 1; }),
                 "after launch 2, element 17 of buffer 2", "atomicAdd(&bins");
}

TEST_CASE_FIXTURE(Hardware, "a planted dropped element is caught, though order is free") {
  check_mismatch(diff_planted<unsigned>(kSource / "examples/compaction.cpp", 1, 2, 100, [](unsigned) { return 0U; }),
                 "the GPU lacks this element", "fetch_add");
}

TEST_CASE_FIXTURE(Hardware, "a planted error just past the float bound is caught, and one just within it is not") {
  const fs::path program = kHardware / "legal_differences.cu";
  // The third launch adds the even elements of the first buffer to zero.
  const record::Bytes bytes = record::load(record_of("legal_differences")).launches.at(1).buffers.at(0).after;
  std::vector<float> values(bytes.size() / sizeof(float));
  std::memcpy(values.data(), bytes.data(), bytes.size());
  double exact = 0;
  double magnitude = 0;
  for (std::size_t index = 0; index < values.size(); index += 2) {
    exact += values[index];
    magnitude += std::abs(values[index]);
  }
  const double bound = (std::pow(1 + 0x1p-24, values.size() / 2) - 1) * magnitude;
  const auto off_by = [&](double part) {
    return diff_planted<float>(program, 3, 3, 0, [&](float) { return static_cast<float>(exact + part * bound); });
  };
  check_mismatch(off_by(1.01), "no order of them errs by more than", "atomicAdd(totals");
  CHECK_STATUS(off_by(0.99), 0);
}

TEST_CASE_FIXTURE(Hardware, "weak message passing, store buffering and load buffering were seen, which sc forbids") {
  CHECK_STATUS(diff_litmus(kHardware, "own_litmus", "ptx"), 0);
  const Ran ran = diff_litmus(kHardware, "own_litmus", "sc");
  CHECK_STATUS(ran, 66);
  std::set<std::string> failed;
  for (const nlohmann::json& found : ran.report["findings"]) failed.insert(fs::path(found["sites"][0]["file"]).stem());
  CHECK(failed == std::set<std::string>{"load_buffering", "message_passing", "store_buffering"});
}

TEST_CASE_FIXTURE(Hardware, "no published litmus test showed a state that ptx forbids" *
                                doctest::skip(fs::path(WARPCHECK_LITMUS).empty())) {
  const Ran ran = diff_litmus(WARPCHECK_LITMUS, "published_litmus", "ptx");
  CHECK(ran.report["findings"].empty());
  CHECK(ran.report["hardware"]["tables"].size() >= 100);
}

TEST_CASE_FIXTURE(Hardware, "a stale or damaged record is refused, but a source saved otherwise is not") {
  const std::string source = read_file(kSource / "examples/lessons/01-lost-update.cu");
  const std::string whole = read_file(kSource / "examples/lessons/01-lost-update.record");
  const auto check = [&](const std::string& program, const std::string& record, int status, const char* words) {
    write("a.cu", program);
    write("a.record", record);
    const Ran ran = call("diff", {"a.cu", "--against", "a.record"});
    CHECK_STATUS(ran, status);
    CHECK(ran.says(words));
  };
  check("\xef\xbb\xbf// saved elsewhere\r\n" + source, whole, 66, "against NVIDIA H100");
  check(source + "int more;\n", whole, 64, "is stale");
  check(source, whole.substr(0, whole.size() - 1), 64, "is damaged");
  check(source, whole.substr(0, 100) + '?' + whole.substr(101), 64, "is damaged");
  check(source, "warpcheck record 2 0\n", 64, "later format");
  check(source, source, 64, "is not a record");
}

TEST_CASE_FIXTURE(Hardware, "with no toolkit or no GPU, an old record stays as it is") {
  write("a.record", "old");
  const Command record{kTool, "record", kSource / "examples/racing_stores.cu", "-o", "a.record"};
  Command words = record;
  words.insert(words.end(), {"--nvcc", "/no/nvcc"});
  CHECK(execute(words).says("put the CUDA toolkit on the PATH"));
  CHECK(read_file(*this / "a.record") == "old");

  NEEDS("nvcc");
  words = record;
  words.insert(words.begin(), {"env", "CUDA_VISIBLE_DEVICES="});
  const Ran ran = execute(words);
  CHECK_STATUS(ran, 67);
  CHECK(ran.says("there is no GPU to record on"));
  CHECK(read_file(*this / "a.record") == "old");
}
