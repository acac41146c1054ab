find_package(doctest CONFIG REQUIRED)

add_library(doctest_main OBJECT doctest_main.cpp)
target_link_libraries(doctest_main PUBLIC doctest::doctest warpcheck_warnings)
# Under Clang, doctest includes a header that libstdc++ warns of.
target_compile_options(doctest_main PUBLIC $<$<CXX_COMPILER_ID:Clang>:-Wno-cpp>)

# Parts of the simulator and the driver, by themselves.
file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${unit_sources} ../sim/order/clock.cpp ../sim/platform/small_objects.cpp
  ../sim/platform/virtual_memory.cpp)
target_link_libraries(unit_tests PRIVATE doctest_main warpcheck_driver)
warpcheck_unite_folders(unit_tests)
add_test(NAME unit COMMAND unit_tests)

# Kernel lambdas, on the runtime as configured and on one built with the other library.
file(GLOB kernel_sources CONFIGURE_DEPENDS kernels/*.cpp)
add_library(kernel_cases OBJECT ${kernel_sources})
target_link_libraries(kernel_cases PRIVATE doctest_main warpcheck::checked)
warpcheck_unite_folders(kernel_cases)
add_executable(kernel_tests $<TARGET_OBJECTS:kernel_cases>)
target_link_libraries(kernel_tests PRIVATE doctest_main warpcheck::checked)
add_test(NAME kernels.${WARPCHECK_PARALLEL} COMMAND kernel_tests)

# The fast checks and the reduced search, against the axioms and against ThreadSanitizer.
add_executable(reference_tests reference/axioms.cpp reference/sanitizer.cpp)
target_link_libraries(reference_tests PRIVATE doctest_main warpcheck::checked warpcheck_common)
add_test(NAME reference.axioms COMMAND reference_tests --source-file=*/axioms.cpp)

if(CMAKE_CROSSCOMPILING)
  return()
endif()

add_executable(tsan_oracle reference/tsan_oracle.cpp)
target_compile_options(tsan_oracle PRIVATE -fsanitize=thread -O1)
target_link_options(tsan_oracle PRIVATE -fsanitize=thread -pthread)
target_link_libraries(tsan_oracle PRIVATE warpcheck_warnings)
target_include_directories(tsan_oracle PRIVATE ../include)
# ThreadSanitizer fails to start where addresses are randomized as widely as recent kernels do.
add_test(NAME reference.sanitizer COMMAND sh -c [["$@" | "$0" --source-file=*/sanitizer.cpp]]
  $<TARGET_FILE:reference_tests> $<IF:$<PLATFORM_ID:Linux>,setarch$<SEMICOLON>-R,env> $<TARGET_FILE:tsan_oracle> COMMAND_EXPAND_LISTS)

set(other_parallel tbb openmp)
list(REMOVE_ITEM other_parallel ${WARPCHECK_PARALLEL})
warpcheck_add_runtime(other_runtime ${other_parallel})
set_target_properties(other_runtime PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${other_parallel})
warpcheck_add_interface(other_checked other_runtime)
add_executable(other_kernel_tests $<TARGET_OBJECTS:kernel_cases>)
target_link_libraries(other_kernel_tests PRIVATE doctest_main other_checked)
add_test(NAME kernels.${other_parallel} COMMAND other_kernel_tests)

set(WARPCHECK_LITMUS "" CACHE PATH "A folder of litmus suites, each with an expected.csv")
set(WARPCHECK_NVCC_HOST /usr/bin/g++ CACHE FILEPATH "The tests' host compiler for nvcc, which refuses GCC 16")

# The command line, as a user meets it.
file(GLOB command_sources CONFIGURE_DEPENDS command_line/*.cpp)
add_executable(command_line_tests ${command_sources})
target_link_libraries(command_line_tests PRIVATE doctest_main warpcheck_driver)
target_compile_definitions(command_line_tests PRIVATE WARPCHECK_BUILD="${PROJECT_BINARY_DIR}"
                           WARPCHECK_SOURCE="${PROJECT_SOURCE_DIR}" WARPCHECK_LITMUS="${WARPCHECK_LITMUS}")
# They only wait for other programs, and optimizing them would double the time to build.
target_compile_options(command_line_tests PRIVATE -O0)
warpcheck_unite_folders(command_line_tests)
add_dependencies(command_line_tests warpcheck)
foreach(source IN LISTS command_sources)
  get_filename_component(name ${source} NAME_WE)
  if(NOT name STREQUAL "harness")
    add_test(NAME command_line.${name} COMMAND command_line_tests --source-file=*/${name}.cpp)
    set_tests_properties(command_line.${name} PROPERTIES
      ENVIRONMENT "WARPCHECK_CACHE=${CMAKE_CURRENT_BINARY_DIR}/cache;NVCC_CCBIN=${WARPCHECK_NVCC_HOST}")
  endif()
endforeach()
# The longest start first.
set_tests_properties(command_line.programs command_line.mutation command_line.installation PROPERTIES COST 100)
