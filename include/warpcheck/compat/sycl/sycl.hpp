// The part of SYCL 2020 that code with atomics uses: see docs/languages.md.
#pragma once

#include "atomics.hpp"
#include "indices.hpp"
#include "queue.hpp"

// Vendors' attributes on kernels mean nothing here.
#pragma GCC diagnostic ignored "-Wattributes"

#define SYCL_EXTERNAL
#define SYCL_LANGUAGE_VERSION 202012L

inline const bool warpcheck_sycl_model = warpcheck::cuda::use_dialect(warpcheck::abi::dialect::sycl);
