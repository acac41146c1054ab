// `warpcheck explore` and `warpcheck litmus`.
#include <regex>
#include <set>
#include <sstream>

#include "harness.hpp"

using namespace test;

namespace {

std::set<std::string> outputs_of(const Ran& ran) {
  std::set<std::string> outputs;
  for (const nlohmann::json& outcome : ran.report["outcomes"]) outputs.insert(outcome["stdout"].get<std::string>());
  return outputs;
}

const fs::path kOutcomes = kSource / "tests/programs/outcomes";
const fs::path kLitmusData = WARPCHECK_LITMUS;

constexpr std::string_view kMessagePassing = R"(PTX MP
{ x=0; y=0; }
 P0@cta 0,gpu 0      | P1@cta 1,gpu 0       ;
 st.weak x, 1        | ld.acquire.gpu r0, y ;
 st.release.gpu y, 1 | ld.weak r1, x        ;
exists (P1:r0 == 1 /\ P1:r1 == 0)
)";

}  // namespace

TEST_CASE_FIXTURE(Workspace, "each program has the outputs that its first lines list") {
  const std::regex listing(R"(// (\w+): (.*))");
  const std::regex bar(R"( \| )");
  for (const fs::directory_entry& entry : fs::directory_iterator(kOutcomes)) {
    std::istringstream text(read_file(entry.path()));
    std::smatch match;
    for (std::string line; std::getline(text, line) && std::regex_match(line, match, listing);) {
      std::set<std::string> expected;
      for (std::sregex_token_iterator part(match[2].first, match[2].second, bar, -1);
           part != std::sregex_token_iterator(); ++part) {
        expected.insert(part->str() + '\n');
      }
      const Ran ran = call("explore", {entry.path(), "--model", match[1], "--timeout", "30"});
      INFO(entry.path().string(), line, ran.out, ran.err);
      CHECK(outputs_of(ran) == expected);
      CHECK(ran.report["complete"] == true);
    }
  }
}

TEST_CASE_FIXTURE(Workspace, "a witness replays its outcome, and shards together find all") {
  const std::string program = kOutcomes / "load_buffering.cu";
  const Ran whole = call("explore", {program});
  REQUIRE(whole.report["outcomes"].size() == 4);
  const nlohmann::json& last = whole.report["outcomes"].back();
  const Ran replayed = call("explore", {program, "--witness", last["witness"]});
  CHECK(outputs_of(replayed) == std::set<std::string>{"1 1\n"});
  CHECK(replayed.out.contains("loads 1 from"));

  std::set<std::string> joined;
  std::size_t fewest = 4;
  for (const char* shard : {"1/3", "2/3", "3/3"}) {
    std::set<std::string> found = outputs_of(call("explore", {program, "--shard", shard}));
    fewest = std::min(fewest, found.size());
    joined.merge(found);
  }
  CHECK(joined == outputs_of(whole));
  CHECK(fewest < 4);
  CHECK_STATUS(call("explore", {program, "--checks", "none"}), 64);
}

TEST_CASE_FIXTURE(Workspace, "a forbidden state is explained, however the file was saved") {
  std::string saved = "\xef\xbb\xbf";
  for (const char letter : kMessagePassing)
    saved += letter == '\n' ? " \r\n" : std::string(1, letter == ' ' ? '\t' : letter);
  write("clean.litmus", kMessagePassing);
  write("saved.litmus", saved);
  const Ran ran = call("litmus", {"clean.litmus", "saved.litmus"});
  CHECK_STATUS(ran, 0);
  REQUIRE(ran.report["tests"].size() == 2);
  CHECK(ran.report["tests"][0]["name"] == ran.report["tests"][1]["name"]);
  for (const nlohmann::json& decided : ran.report["tests"]) {
    CHECK(decided["holds"] == false);
    CHECK(decided["axiom"] == "Causality");
    CHECK(decided["states"].size() == 3);
  }
}

TEST_CASE_FIXTURE(Workspace, "bad litmus tests are refused with their line") {
  const auto check = [&](const char* instruction, int status, const char* message) {
    write("a.litmus", std::regex_replace(std::string(kMessagePassing), std::regex("st.weak x, 1"), instruction));
    const Ran ran = call("litmus", {"a.litmus"});
    CHECK_STATUS(ran, status);
    CHECK(ran.says(message));
  };
  check("sto.weak x, 1", 64, "a.litmus:4: unknown instruction `sto`");
  check("goto nowhere", 64, "a.litmus:4: this thread has no label");
  check("fence.proxy.alias", 67, "a.litmus:4: warpcheck does not support proxies");
  check("bar.cta.sync 0, 1, 2", 67, "quorum");
}

TEST_CASE_FIXTURE(Workspace, "a register that only a waiting loop sets is part of the state") {
  const std::string program = R"(PTX waited
{ x=0; }
 P0@cta 0,gpu 0       | P1@cta 1,gpu 0      ;
 LC00:                | st.relaxed.gpu x, 1 ;
 ld.relaxed.gpu r0, x |                     ;
 bne r0, 0, LC01      |                     ;
 ld r1, 1             |                     ;
 goto LC00            |                     ;
 LC01:                |                     ;
)";
  write("a.litmus", program + "exists (P0:r1 == 1)");
  CHECK(call("litmus", {"a.litmus"}).report["tests"][0]["holds"] == true);
  write("a.litmus", program + "exists (T1:r1 == 1)");
  CHECK(call("litmus", {"a.litmus"}).says("`T1` names no thread"));
}

TEST_CASE_FIXTURE(Workspace, "under cxx a barrier takes part in the single order") {
  write("a.litmus", R"(PTX barrier
{ x=0; y=0; }
 P0@cta 0,gpu 0 | P1@cta 0,gpu 0  | P2@cta 1,gpu 0  ;
 st.sc.gpu x, 1 | bar.cta.sync 0  | st.sc.gpu y, 1  ;
 bar.cta.sync 0 | ld.sc.gpu r0, y | ld.sc.gpu r0, x ;
exists (P1:r0 == 0 /\ P2:r0 == 0)
)");
  CHECK(call("litmus", {"a.litmus", "--model", "cxx"}).report["tests"][0]["holds"] == false);
}

TEST_CASE_FIXTURE(Workspace, "a litmus test whose loop stores for ever is not decided") {
  write("a.litmus", R"(PTX endless
{ x=0; }
 P0@cta 0,gpu 0                 | P1@cta 1,gpu 0                 ;
 atom.relaxed.gpu.exch r0, x, 1 | LC00:                          ;
 atom.relaxed.gpu.exch r0, x, 1 | atom.relaxed.gpu.cas r0, x, 1, 0 ;
                                | atom.relaxed.gpu.add r0, x, 1  ;
                                | goto LC00                      ;
exists (P0:r0 == 1)
)");
  const Ran ran = call("litmus", {"a.litmus", "--budget", "1000"});
  CHECK_STATUS(ran, 67);
  CHECK_FALSE(ran.report["tests"][0]["gaps"].empty());
  CHECK_FALSE(ran.report["gaps"].empty());
}

TEST_CASE_FIXTURE(Workspace, "published litmus tests get their verdicts" * doctest::skip(kLitmusData.empty())) {
  for (const fs::directory_entry& suite : fs::directory_iterator(kLitmusData)) {
    std::istringstream rows(read_file(suite.path() / "expected.csv"));
    for (std::string row; rows >> row;) {
      const Ran ran = call("litmus", {suite.path() / row.substr(0, row.find(','))});
      INFO(ran.out, ran.err);
      CHECK(ran.report["tests"].at(0)["holds"] == row.ends_with(",1"));
    }
  }
}
