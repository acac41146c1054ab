cmake_minimum_required(VERSION 3.22)
project(warpcheck VERSION 0.1.0 LANGUAGES CXX)

set(WARPCHECK_PARALLEL tbb CACHE STRING "What spreads blocks over cores: tbb or openmp")
set_property(CACHE WARPCHECK_PARALLEL PROPERTY STRINGS tbb openmp)
option(WARPCHECK_TESTS "Build the tests and the examples" OFF)
option(WARPCHECK_SMALL_ARENA "Simulate 4 GiB of device memory only, to run under qemu or ThreadSanitizer" OFF)
set(WARPCHECK_SANITIZE "" CACHE STRING "Check the simulator itself: thread or address")
option(WARPCHECK_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_subdirectory(sim)

if(WARPCHECK_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
