# Each example is a program that checks itself. tests/command_line/programs.cpp holds every form to the file's `expect` lines.
file(GLOB examples CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS examples)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE warpcheck::checked warpcheck_warnings)
  add_test(NAME example.${name} COMMAND ${name})
endforeach()
