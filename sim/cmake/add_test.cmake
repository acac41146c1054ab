# warpcheck_add_test(NAME SOURCE... [GPU] [FLAGS flag...] [ARGS argument...])
#
# Adds a CTest test that runs the sources, kernel lambdas or CUDA, with every check on. With GPU it also runs them on
# the machine's GPU, and compares. FLAGS are nvcc's flags and warpcheck's options; ARGS go to the program.
function(warpcheck_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test GPU "" "FLAGS;ARGS")
  set(command run)
  if(test_GPU)
    set(command diff)
  endif()
  add_test(NAME ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMAND warpcheck::warpcheck ${command} ${test_UNPARSED_ARGUMENTS} ${test_FLAGS} -- ${test_ARGS})
endfunction()
