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

include(instrumentation.cmake)
list(JOIN instrument_flags "\", \"" instrument_flags_quoted)
list(JOIN lock_step_flags "\", \"" lock_step_flags_quoted)
list(JOIN link_flags "\", \"" link_flags_quoted)
configure_file(driver/toolchain.hpp.in ${PROJECT_BINARY_DIR}/generated/sim/driver/toolchain.hpp)

# The build directory has the shape of an installation, which is also that of a CUDA toolkit.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin ${PROJECT_BINARY_DIR}/include ${PROJECT_BINARY_DIR}/nvvm/libdevice)
file(GLOB toolkit_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/warpcheck/compat/*)
foreach(header IN LISTS toolkit_headers ITEMS ${PROJECT_SOURCE_DIR}/include/warpcheck)
  get_filename_component(name ${header} NAME)
  file(CREATE_LINK ${header} ${PROJECT_BINARY_DIR}/include/${name} SYMBOLIC)
endforeach()
# Linker scripts.
foreach(library libcudart.so libcudart_static.a libcudadevrt.a)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/lib/${library} CONTENT "INPUT(libwarpcheck_hooks.a libwarpcheck.so)\n")
endforeach()
file(CREATE_LINK warpcheck ${PROJECT_BINARY_DIR}/bin/nvcc SYMBOLIC)
file(CREATE_LINK warpcheck ${PROJECT_BINARY_DIR}/bin/hipcc SYMBOLIC)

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
target_compile_definitions(warpcheck_internals INTERFACE XXH_INLINE_ALL)
target_link_libraries(warpcheck_internals INTERFACE warpcheck_warnings Boost::headers CLI11::CLI11 fmt::fmt
                      nlohmann_json::nlohmann_json Threads::Threads)

file(GLOB common_sources CONFIGURE_DEPENDS explore/*.cpp options/*.cpp ../models/*.cpp)
add_library(warpcheck_common STATIC ${common_sources})
target_link_libraries(warpcheck_common PUBLIC warpcheck_internals)

file(GLOB core_sources CONFIGURE_DEPENDS checks/*.cpp cuda/*.cpp engine/*.cpp lambda/*.cpp memory/*.cpp order/*.cpp
     report/*.cpp runtime/*.cpp)
list(FILTER core_sources EXCLUDE REGEX "/parallel_[a-z]*\\.cpp$")
add_library(warpcheck_core OBJECT ${core_sources} platform/call_stack.cpp platform/context_switch.cpp
            platform/virtual_memory.cpp)
target_link_libraries(warpcheck_core PUBLIC warpcheck_common ${BACKTRACE_LIBRARY} ${CMAKE_DL_LIBS})
target_compile_options(warpcheck_core PRIVATE $<$<PLATFORM_ID:Linux>:-fno-plt -ftls-model=initial-exec>)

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
    # With a full path as its soname, the runtime is found by programs whose own build sets no rpath.
    set_target_properties(${target} PROPERTIES NO_SONAME ON)
    target_link_options(${target} PRIVATE -Wl,-soname,${PROJECT_BINARY_DIR}/lib/libwarpcheck.so)
    target_link_options(${target} PRIVATE -Wl,--version-script=${PROJECT_SOURCE_DIR}/sim/exports.map -Wl,-Bsymbolic-functions)
  endif()
endfunction()

if(NOT WARPCHECK_PARALLEL MATCHES "^(tbb|openmp)$")
  message(FATAL_ERROR "WARPCHECK_PARALLEL must be tbb or openmp, not `${WARPCHECK_PARALLEL}`")
endif()
warpcheck_add_runtime(warpcheck_runtime ${WARPCHECK_PARALLEL})

add_library(warpcheck_hooks STATIC hooks/hooks.cpp $<$<NOT:$<PLATFORM_ID:Darwin>>:hooks/library.cpp>)
target_link_libraries(warpcheck_hooks PRIVATE warpcheck_internals)
target_compile_options(warpcheck_hooks PRIVATE -O2 -g0 -fno-plt -fno-stack-protector -falign-functions=64)
set_target_properties(warpcheck_hooks PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Linking this makes a target's kernels checked.
add_library(warpcheck_checked INTERFACE)
add_library(warpcheck::checked ALIAS warpcheck_checked)
target_include_directories(warpcheck_checked INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_compile_features(warpcheck_checked INTERFACE cxx_std_17)
target_compile_options(warpcheck_checked INTERFACE ${instrument_flags})
target_link_options(warpcheck_checked INTERFACE ${link_flags})
target_link_libraries(warpcheck_checked INTERFACE warpcheck_hooks warpcheck_runtime)

file(GLOB driver_sources CONFIGURE_DEPENDS driver/*.cpp litmus/*.cpp rewriter/*.cpp)
add_library(warpcheck_driver STATIC ${driver_sources} platform/process.cpp)
target_link_libraries(warpcheck_driver PUBLIC warpcheck_common)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(warpcheck ${cli_sources})
target_link_libraries(warpcheck PRIVATE warpcheck_driver)
add_dependencies(warpcheck warpcheck_runtime warpcheck_hooks)
