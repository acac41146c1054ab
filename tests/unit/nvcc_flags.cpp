#include "sim/driver/nvcc_flags.hpp"

#include <doctest/doctest.h>

#include "sim/driver/unsupported.hpp"
#include "sim/options/options.hpp"

using namespace warpcheck;
using namespace warpcheck::driver;

TEST_CASE("nvcc's spellings of a value are all read") {
  const Job job =
      parse_nvcc_flags({"-std=c++11", "-Ia,b", "--include-path", "c", "-D", "N=1", "-o", "out", "main.cu", "-lm",
                        "-gencode", "arch=compute_70,code=sm_70", "--generate-code=arch=compute_86,code=[sm_86]"});
  CHECK(job.standard == "c++11");
  CHECK(job.preprocessor_flags == Command{"-I", "a", "-I", "b", "-I", "c", "-DN=1"});
  CHECK(job.linker_flags == Command{"-lm"});
  CHECK(job.output == "out");
  CHECK(job.architecture == 86);
  REQUIRE(job.inputs.size() == 1);
  CHECK(job.inputs[0].language == Language::cuda);
}

TEST_CASE("no flag can turn the optimizer on") {
  const Job job =
      parse_nvcc_flags({"-O3", "-Xcompiler", "-O2,-Wall,-flto", "-Xptxas=-O3", "--use_fast_math", "-lineinfo", "a.cu"});
  CHECK(job.host_flags == Command{"-Wall"});
  CHECK(job.linker_flags.empty());
}

TEST_CASE("a longer flag is not taken for -o, nor a library for source") {
  const Job job = parse_nvcc_flags({"-optimize=3", "-offload-arch=gfx90a", "-x", "cu", "libm.so.6"});
  CHECK(job.output.empty());
  CHECK(job.inputs.at(0).language == Language::linker_input);
  CHECK_THROWS_WITH_AS(parse_nvcc_flags({"-odir=build"}), doctest::Contains("-odir"), UsageError);
}

TEST_CASE("what cannot be done is refused by name") {
  CHECK_THROWS_WITH_AS(parse_nvcc_flags({"--frobnicate"}), "unknown option --frobnicate", UsageError);
  CHECK_THROWS_WITH_AS(parse_nvcc_flags({"-o"}), "-o needs a value", UsageError);
  CHECK_THROWS_WITH_AS(parse_nvcc_flags({"-lcublas"}), doctest::Contains("-lcublas"), Unsupported);
  CHECK_THROWS_WITH_AS(parse_nvcc_flags({"-arch=hopper"}), doctest::Contains("hopper"), UsageError);
  CHECK_THROWS_WITH_AS(parse_nvcc_flags({"sum.chpl"}), doctest::Contains("Chapel"), UsageError);
}
