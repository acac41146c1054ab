# The toolkit goes in a folder of its own, so that its nvcc and its headers shadow no real ones.
include(CMakePackageConfigHelpers)
set(home lib/warpcheck)

set_target_properties(warpcheck_checked PROPERTIES EXPORT_NAME checked)
install(TARGETS warpcheck warpcheck_checked warpcheck_hooks warpcheck_runtime EXPORT warpcheck
  RUNTIME DESTINATION ${home}/bin LIBRARY DESTINATION ${home}/lib ARCHIVE DESTINATION ${home}/lib)
install(FILES ${toolkit}/bin/nvcc ${toolkit}/bin/hipcc DESTINATION ${home}/bin)
list(TRANSFORM linker_scripts PREPEND ${toolkit}/lib/)
install(FILES ${linker_scripts} DESTINATION ${home}/lib)
install(DIRECTORY ${toolkit}/nvvm DESTINATION ${home})
install(DIRECTORY ${toolkit}/include DESTINATION ${home} REGEX /include/warpcheck$ EXCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/warpcheck DESTINATION ${home}/include)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples DESTINATION ${home}/share)
install(DIRECTORY share/ DESTINATION ${home}/share/warpcheck)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/warpcheck)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION share/doc/warpcheck)

file(CREATE_LINK ../${home}/bin/warpcheck ${CMAKE_CURRENT_BINARY_DIR}/warpcheck SYMBOLIC)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/warpcheck DESTINATION bin)

write_basic_package_version_file(warpcheck-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT warpcheck NAMESPACE warpcheck:: FILE targets.cmake DESTINATION lib/cmake/warpcheck)
install(FILES cmake/warpcheck-config.cmake cmake/add_test.cmake ${CMAKE_CURRENT_BINARY_DIR}/warpcheck-config-version.cmake
  DESTINATION lib/cmake/warpcheck)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT warpcheck)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Runs GPU kernels on the CPU, and reports races and misuse of atomics")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS g++)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS gdb)
include(CPack)
