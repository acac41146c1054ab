// Litmus tests as CUDA, for sim/share/litmus.cuh to run.
#pragma once

#include <span>

#include "sim/litmus/test.hpp"

namespace warpcheck::litmus {

/// The registers and locations that the condition names, as states spell them.
std::map<std::string, Term> terms_of(const Test& test);

/// Why one GPU cannot run the test, or might hang in it; empty if it can.
std::string why_not_on_gpu(const Test& test);

/// A program that runs each of the tests in turn.
std::string gpu_source(std::span<const Test> tests);

}  // namespace warpcheck::litmus
