// warpcheck as others get it: installed, packaged, and from their own CMake projects.
#include "harness.hpp"

using namespace test;

namespace {

struct User : Workspace {
  void check_project(const std::string& getting, const Command& flags) const {
    write("user/CMakeLists.txt",
          "cmake_minimum_required(VERSION 4.4)\nproject(user CXX)\nenable_testing()\n" + getting + R"(
warpcheck_add_test(cuda stores.cu)
warpcheck_add_test(faulty stores.cu ARGS wrong)
warpcheck_add_test(on_gpu compaction.cpp GPU FLAGS --against compaction.record)
add_executable(lambda compaction.cpp)
target_link_libraries(lambda warpcheck::checked)
)");
    write("user/stores.cu", read_file(kSource / "examples/racing_stores.cu"));
    for (const char* file :
         {"examples/compaction.cpp", "examples/example.hpp", "tests/hardware/records/compaction.record"})
      write("user/" + fs::path(file).filename().string(), read_file(kSource / file));
    Command configure{"cmake", "-S", "user", "-B", "built", "-G", "Ninja"};
    configure.append_range(flags);
    CHECK_STATUS(execute(configure), 0);
    CHECK_STATUS(execute({"cmake", "--build", "built"}), 0);
    CHECK_STATUS(execute({"ctest", "--test-dir", "built", "--output-on-failure", "-E", "faulty"}), 0);
    CHECK(execute({"ctest", "--test-dir", "built", "--output-on-failure", "-R", "faulty"}).prints("error[data-race]"));
    CHECK_STATUS(execute({"built/lambda"}), 0);
    CHECK_STATUS(execute({"built/lambda", "wrong"}), 66);
  }

  void check_tool(const std::string& prefix) const {
    const std::string tool = *this / (prefix + "/bin/warpcheck");
    CHECK_STATUS(execute({tool, "learn", "1"}), 0);
    CHECK_STATUS(execute({tool, "run", "01-lost-update.cu"}), 66);
    CHECK(execute({tool, "learn", "1", "--show"}).says("NVIDIA H100"));
    CHECK_STATUS(execute({tool, "cc", "-M", "01-lost-update.cu", "-o", "used"}), 0);
    CHECK_STATUS(execute({tool, "cc", "01-lost-update.cu"}), 0);
    const std::string used = read_file(*this / "used") + execute({"ldd", "a.out", tool}).out +
                             execute({"find", prefix, "-type", "l", "-exec", "readlink", "-f", "{}", "+"}).out;
    CHECK(!used.contains(kSource.string() + '/'));
    CHECK(!used.contains(WARPCHECK_BUILD));
  }
};

}  // namespace

TEST_CASE_FIXTURE(User, "an installation can be moved, and serves find_package") {
  CHECK_STATUS(execute({"cmake", "--install", WARPCHECK_BUILD, "--prefix", *this / "first"}), 0);
  fs::rename(*this / "first", *this / "moved here");
  check_tool("moved here");
  check_project("find_package(warpcheck REQUIRED)", {"-DCMAKE_PREFIX_PATH=" + (*this / "moved here").string()});
}

TEST_CASE_FIXTURE(User, "CPack makes a Debian package") {
  NEEDS("dpkg-shlibdeps");
  NEEDS("file");
  CHECK_STATUS(execute({"cpack", "--config", fs::path(WARPCHECK_BUILD) / "CPackConfig.cmake", "-B", *this / ""}), 0);
  CHECK(execute({"sh", "-c", "dpkg-deb -x warpcheck*.deb root && dpkg-deb -f warpcheck*.deb Depends"}).prints("g++"));
  check_tool("root/usr");
}

TEST_CASE_FIXTURE(User, "FetchContent takes it from a git URL") {
  for (const char* part : {"CMakeLists.txt", "examples", "include", "models", "sim"}) {
    fs::create_directories(*this / "origin");
    fs::copy(kSource / part, *this / "origin" / part, fs::copy_options::recursive);
  }
  for (const Command& words : {Command{"init", "-qb", "main"}, Command{"add", "."}, Command{"commit", "-qm", "test"}}) {
    Command git{"git", "-C", "origin", "-c", "user.name=test", "-c", "user.email=test@example.org"};
    git.append_range(words);
    CHECK_STATUS(execute(git), 0);
  }
  check_project("include(FetchContent)\nFetchContent_Declare(warpcheck GIT_REPOSITORY file://" +
                    (*this / "origin").string() + " GIT_TAG main)\nFetchContent_MakeAvailable(warpcheck)",
                {});
}
