# Gives the build directory the shape of a CUDA toolkit, which an installation keeps.
set(toolkit ${PROJECT_BINARY_DIR})
file(MAKE_DIRECTORY ${toolkit}/bin ${toolkit}/include ${toolkit}/nvvm/libdevice ${toolkit}/share)
file(CREATE_LINK warpcheck ${toolkit}/bin/nvcc SYMBOLIC)
file(CREATE_LINK warpcheck ${toolkit}/bin/hipcc SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/warpcheck ${toolkit}/include/warpcheck SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/examples ${toolkit}/share/examples SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/sim/share ${toolkit}/share/warpcheck SYMBOLIC)

set(compat ${PROJECT_SOURCE_DIR}/include/warpcheck/compat)
file(GLOB toolkit_headers RELATIVE ${compat} CONFIGURE_DEPENDS ${compat}/*)
foreach(name IN LISTS toolkit_headers)
  file(CREATE_LINK warpcheck/compat/${name} ${toolkit}/include/${name} SYMBOLIC)
endforeach()

set(linker_scripts libcudart.so libcudart_static.a libcudadevrt.a)
foreach(library IN LISTS linker_scripts)
  file(CONFIGURE OUTPUT ${toolkit}/lib/${library} CONTENT "INPUT(libwarpcheck_hooks.a libwarpcheck.so)\n")
endforeach()
