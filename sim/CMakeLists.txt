find_package(Boost 1.74 CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(Threads REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
# GCC ships libbacktrace in a directory of its own.
file(GLOB gcc_directories /usr/lib/gcc/${CMAKE_LIBRARY_ARCHITECTURE}/*)
find_library(BACKTRACE_LIBRARY backtrace HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} ${gcc_directories} REQUIRED)
get_filename_component(backtrace_directory ${BACKTRACE_LIBRARY} DIRECTORY)
find_file(BACKTRACE_HEADER backtrace.h HINTS ${backtrace_directory}/include REQUIRED)
configure_file(${BACKTRACE_HEADER} ${PROJECT_BINARY_DIR}/generated/system/backtrace.h COPYONLY)

include(cmake/instrumentation.cmake)
foreach(flags instrument_flags unchecked_flags lock_step_flags debugger_flags link_flags)
  list(JOIN ${flags} "\", \"" ${flags}_quoted)
endforeach()
configure_file(driver/toolchain.hpp.in ${PROJECT_BINARY_DIR}/generated/sim/driver/toolchain.hpp)

# A program carries the hooks, which know the runtime's structures, and so must not run with another runtime.
file(GLOB shared_headers CONFIGURE_DEPENDS checks/*.hpp engine/*.hpp memory/*.hpp order/*.hpp platform/*.hpp
  runtime/*.hpp ../include/warpcheck/*.hpp ../include/warpcheck/detail/*.hpp ../models/*.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shared_headers})
set(header_digest ${WARPCHECK_SMALL_ARENA})
foreach(header ${shared_headers})
  file(SHA1 ${header} digest)
  string(SHA1 header_digest "${header_digest}${digest}")
endforeach()
configure_file(runtime/build.hpp.in ${PROJECT_BINARY_DIR}/generated/sim/runtime/build.hpp @ONLY)

file(READ report/page.css style)
file(READ report/page.js script)
file(READ report/page.html page)
string(CONFIGURE "${page}" page @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/page.css report/page.js report/page.html)
configure_file(report/page.hpp.in ${PROJECT_BINARY_DIR}/generated/sim/report/page.hpp @ONLY)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

add_library(warpcheck_warnings INTERFACE)
target_compile_options(warpcheck_warnings INTERFACE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                       $<$<BOOL:${WARPCHECK_WERROR}>:-Werror>)

add_library(warpcheck_internals INTERFACE)
target_include_directories(warpcheck_internals INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include
                           ${PROJECT_BINARY_DIR}/generated)
target_include_directories(warpcheck_internals SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/generated/system
                           ${XXHASH_INCLUDE_DIR})
target_compile_definitions(warpcheck_internals INTERFACE XXH_INLINE_ALL
  $<$<BOOL:${WARPCHECK_SMALL_ARENA}>:WARPCHECK_SMALL_ARENA>)
target_link_libraries(warpcheck_internals INTERFACE warpcheck_warnings Boost::headers CLI11::CLI11 $<IF:$<BOOL:${CMAKE_CROSSCOMPILING}>,fmt::fmt-header-only,fmt::fmt>
                      nlohmann_json::nlohmann_json Threads::Threads)

# The standard headers take longer than most sources, so each folder is compiled as one. The engine stays apart:
# its stack switches are not to be inlined across files. The models all use the same names.
function(warpcheck_unite_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    if(NOT folder MATCHES "^(engine|platform|models)$")
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
    endif()
  endforeach()
endfunction()

file(GLOB common_sources CONFIGURE_DEPENDS explore/*.cpp options/*.cpp record/*.cpp report/*.cpp ../models/*.cpp)
add_library(warpcheck_common STATIC ${common_sources} platform/files.cpp)
target_link_libraries(warpcheck_common PUBLIC warpcheck_internals)
warpcheck_unite_folders(warpcheck_common)

file(GLOB core_sources CONFIGURE_DEPENDS checks/*.cpp cuda/*.cpp diff/*.cpp engine/*.cpp lambda/*.cpp memory/*.cpp
  order/*.cpp runtime/*.cpp)
list(FILTER core_sources EXCLUDE REGEX "/parallel_[a-z]*\\.cpp$")
add_library(warpcheck_core OBJECT ${core_sources} platform/call_stack.cpp platform/context_switch.cpp
            platform/image_section.cpp platform/small_objects.cpp platform/virtual_memory.cpp)
target_link_libraries(warpcheck_core PUBLIC warpcheck_common ${BACKTRACE_LIBRARY} ${CMAKE_DL_LIBS})
target_compile_definitions(warpcheck_core PRIVATE WARPCHECK_RUNTIME)
warpcheck_unite_folders(warpcheck_core)
target_compile_options(warpcheck_core PRIVATE $<$<PLATFORM_ID:Linux>:-fno-plt -ftls-model=initial-exec>
  $<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>:-mcx16 -mprfchw>)
# GCC's string instructions take longer to start than the library takes to clear a small struct.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  target_compile_options(warpcheck_core PRIVATE -mstringop-strategy=libcall)
endif()

# To either sanitizer, the fibers of a worker are one thread with one stack, so it is not to follow calls.
set(sanitize_thread -fsanitize=thread --param=tsan-instrument-func-entry-exit=0 -Wno-tsan)
set(sanitize_address -fsanitize=address,undefined -fsanitize-undefined-trap-on-error --param=asan-stack=0)
if(WARPCHECK_SANITIZE)
  target_compile_options(warpcheck_core PRIVATE -g1 ${sanitize_${WARPCHECK_SANITIZE}})
  target_link_options(warpcheck_core INTERFACE -fsanitize=${WARPCHECK_SANITIZE})
  target_compile_definitions(warpcheck_core INTERFACE $<$<STREQUAL:${WARPCHECK_SANITIZE},thread>:WARPCHECK_UNDER_TSAN>)
endif()

function(warpcheck_add_runtime target parallel)
  add_library(${target} SHARED ${PROJECT_SOURCE_DIR}/sim/engine/parallel_${parallel}.cpp)
  if(parallel STREQUAL "openmp")
    find_package(OpenMP REQUIRED COMPONENTS CXX)
    target_link_libraries(${target} PRIVATE OpenMP::OpenMP_CXX)
  else()
    find_package(TBB CONFIG REQUIRED)
    target_link_libraries(${target} PRIVATE TBB::tbb)
  endif()
  target_link_libraries(${target} PRIVATE warpcheck_core)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME warpcheck)
  if(NOT APPLE)
    # With no soname, a program records the path that it was linked with, and so needs no rpath.
    set_target_properties(${target} PROPERTIES NO_SONAME ON)
    target_link_options(${target} PRIVATE -Wl,--version-script=${PROJECT_SOURCE_DIR}/sim/exports.map -Wl,-Bsymbolic-functions
      -Wl,--wrap=dl_iterate_phdr)
  endif()
endfunction()

if(NOT WARPCHECK_PARALLEL MATCHES "^(tbb|openmp)$")
  message(FATAL_ERROR "WARPCHECK_PARALLEL must be tbb or openmp, not `${WARPCHECK_PARALLEL}`")
endif()
warpcheck_add_runtime(warpcheck_runtime ${WARPCHECK_PARALLEL})

add_library(warpcheck_hooks STATIC hooks/hooks.cpp hooks/kernel_calls.cpp platform/context_switch.cpp
  $<$<NOT:$<PLATFORM_ID:Darwin>>:hooks/library.cpp>)
target_link_libraries(warpcheck_hooks PRIVATE $<BUILD_INTERFACE:warpcheck_internals>)
# What a vector instruction stores is slow to reach the next thread's loads.
target_compile_options(warpcheck_hooks PRIVATE -O2 -g0 -fno-plt -fno-stack-protector -falign-functions=64
  -fno-tree-slp-vectorize
  $<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>:-mcx16 -mprfchw>)
# Intel's Skylake and its heirs decode a jump anew each time if it crosses such a boundary, and hooks are mostly jumps.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  target_compile_options(warpcheck_hooks PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wa$<COMMA>>-mbranches-within-32B-boundaries)
endif()
set_target_properties(warpcheck_hooks PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Linking the target makes a program's kernels checked.
function(warpcheck_add_interface target runtime)
  get_directory_property(instrument_flags DIRECTORY ${PROJECT_SOURCE_DIR}/sim DEFINITION instrument_flags)
  get_directory_property(link_flags DIRECTORY ${PROJECT_SOURCE_DIR}/sim DEFINITION link_flags)
  add_library(${target} INTERFACE)
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:lib/warpcheck/include>)
  target_compile_features(${target} INTERFACE cxx_std_17)
  target_compile_options(${target} INTERFACE ${instrument_flags})
  # As a library, CMake would give the runtime's path relative to the build directory.
  target_link_options(${target} INTERFACE ${link_flags} $<$<NOT:$<PLATFORM_ID:Darwin>>:LINKER:--no-as-needed>
    $<TARGET_FILE:$<TARGET_NAME:${runtime}>>)
  target_link_libraries(${target} INTERFACE warpcheck_hooks)
  add_dependencies(${target} ${runtime})
endfunction()
warpcheck_add_interface(warpcheck_checked warpcheck_runtime)
add_library(warpcheck::checked ALIAS warpcheck_checked)

file(GLOB driver_sources CONFIGURE_DEPENDS driver/*.cpp litmus/*.cpp rewriter/*.cpp)
add_library(warpcheck_driver STATIC ${driver_sources} platform/process.cpp)
target_link_libraries(warpcheck_driver PUBLIC warpcheck_common)
warpcheck_unite_folders(warpcheck_driver)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(warpcheck ${cli_sources})
target_link_libraries(warpcheck PRIVATE warpcheck_driver)
warpcheck_unite_folders(warpcheck)
# It only reads options and starts other programs.
target_compile_options(warpcheck PRIVATE $<$<CONFIG:Release>:-O1>)
add_dependencies(warpcheck warpcheck_runtime warpcheck_hooks)
add_executable(warpcheck::warpcheck ALIAS warpcheck)

include(cmake/toolkit.cmake)
include(cmake/add_test.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
endif()
