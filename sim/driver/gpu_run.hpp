// Builds with NVIDIA's own nvcc, and runs on the GPU. These throw BuildFailure, Unsupported and UsageError.
#pragma once

#include "sim/driver/nvcc_flags.hpp"
#include "sim/record/record.hpp"

namespace warpcheck::driver {

struct GpuOptions {
  std::string nvcc = "nvcc";
  std::uint64_t instances = 0;
};

/// Covers the program's own files and its macros, and nothing about where they lie.
std::string digest_of_program(const Job& job);

record::Record record_program(const Job& job, const Command& arguments, const GpuOptions& options);

/// `source` runs those of the record's tests that are not skipped.
void record_litmus(const std::string& source, const GpuOptions& options, record::Record& record);

}  // namespace warpcheck::driver
