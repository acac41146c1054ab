#include "sim/report/spelling.hpp"

#include <fmt/format.h>

namespace warpcheck::sim {

std::string spell_fence(abi::dialect spoken, scope distance) {
  const auto by_scope = [&](const char* block, const char* device, const char* system) {
    return distance == scope::system ? system : distance == scope::device ? device : block;
  };
  switch (spoken) {
    case abi::dialect::sycl:
      return fmt::format("sycl::atomic_fence(sycl::memory_order::acq_rel, sycl::memory_scope::{})",
                         by_scope("work_group", "device", "system"));
    case abi::dialect::lambdas:
      return fmt::format("warpcheck::atomic_fence({})",
                         distance == scope::system ? "warpcheck::memory_order::seq_cst, warpcheck::scope::system" : "");
    default: return fmt::format("__threadfence{}()", by_scope("_block", "", "_system"));
  }
}

std::string_view spell_barrier(abi::dialect spoken, scope distance) {
  const bool in_warp = distance == scope::warp;
  switch (spoken) {
    case abi::dialect::sycl: return "sycl::group_barrier()";
    case abi::dialect::lambdas: return in_warp ? "sync_warp()" : "sync_block()";
    default: return in_warp ? "__syncwarp()" : "__syncthreads()";
  }
}

std::string_view spell_atomic_add(abi::dialect spoken) {
  return spoken == abi::dialect::sycl      ? "sycl::atomic_ref::fetch_add"
         : spoken == abi::dialect::lambdas ? "warpcheck::atomic_add"
                                           : "atomicAdd";
}

}  // namespace warpcheck::sim
