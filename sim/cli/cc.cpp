#include <fmt/format.h>

#include "sim/cli/commands.hpp"
#include "sim/driver/builder.hpp"
#include "sim/driver/toolchain.hpp"
#include "sim/options/options.hpp"

namespace warpcheck::cli {
namespace {

using driver::Goal;

/// Build systems learn where the toolkit lies, and how it links, from lines like these in nvcc's verbose output.
void describe_toolkit(const driver::Job& job) {
  const std::string root = driver::installation();
  fmt::print(stderr,
             "#$ TOP={0}\n#$ PATH={0}/bin\n#$ INCLUDES=\"-I{0}/include\"\n#$ LIBRARIES=\"-L{0}/lib\"\n"
             "#$ {1} -D__CUDA_ARCH_LIST__={2}0 -arch compute_{2}\n"
             "#$ {1} \"-L{0}/lib\" -lcudadevrt -lcudart_static\n",
             root, driver::kHostCompiler, job.architecture);
}

void preprocess(const driver::Job& job, const driver::Builder& builder) {
  for (const driver::Input& input : job.inputs) {
    Command command = builder.preprocess_command(input);
    command.append_range(job.dependency_flags);
    if (job.goal == Goal::preprocessed) command.emplace_back("-E");
    if (!job.output.empty()) command.insert(command.end(), {"-o", job.output});
    if (run_program(command) != 0) throw driver::BuildFailure(fmt::format("{} does not compile", input.path));
  }
}

void compile(const driver::Job& job, const driver::Builder& builder) {
  if (job.inputs.size() > 1 && !job.output.empty()) throw UsageError("-c with -o takes one source file");
  for (const driver::Input& input : job.inputs) {
    const std::string object =
        job.output.empty() ? std::filesystem::path(input.path).filename().replace_extension(".o").string() : job.output;
    builder.compile_for_any_linker(builder.translate(input, object), object);
  }
}

}  // namespace

int cc(const Command& words) {
  const Options options = import_options();
  driver::Job job = driver::parse_nvcc_flags(words, device_named(options.device));
  job.is_unchecked = options.checks == "none";
  if (job.goal == Goal::version) {
    fmt::print(
        "warpcheck {}, standing in for\nnvcc: NVIDIA (R) Cuda compiler driver\nCuda compilation tools, release 13.0, "
        "V13.0.0\n",
        driver::kVersion);
    return 0;
  }
  if (job.verbose) describe_toolkit(job);
  const driver::Builder builder(job);
  const auto output_or = [&](const char* fallback) { return job.output.empty() ? fallback : job.output; };
  switch (job.goal) {
    case Goal::preprocessed:
    case Goal::dependencies: preprocess(job, builder); break;
    case Goal::object: compile(job, builder); break;
    // Kernels are host code here, so there is nothing for a device link to do.
    case Goal::device_link:
      builder.compile_for_any_linker({{"the device link", driver::Language::cxx}, {}, {}}, output_or("a_dlink.o"));
      break;
    case Goal::archive: {
      Command command = builder.compile_all(builder.translate_all());
      std::filesystem::remove(output_or("a.a"));
      command.insert(command.begin(), {driver::kArchiver, "rcs", output_or("a.a")});
      driver::run_or_fail(command, "the archive cannot be made");
      break;
    }
    default:
      driver::run_or_fail(builder.link_command(builder.compile_all(builder.translate_all()), output_or("a.out")),
                          "the program does not link");
  }
  return 0;
}

}  // namespace warpcheck::cli
