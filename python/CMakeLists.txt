add_library(simulator_module MODULE Bindings.cpp)
target_link_libraries(simulator_module PRIVATE lanesmith_simulator)
lanesmith_use_precompiled(simulator_module llvm)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)
# PyTorch may already have loaded an older libstdc++ than the one that we were built with.
target_link_options(simulator_module PRIVATE
  -Wl,--version-script=${exports} -Wl,--no-undefined -static-libstdc++ -static-libgcc)
set_target_properties(simulator_module PROPERTIES
  OUTPUT_NAME simulator
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/lanesmith
  LINK_DEPENDS ${exports})

# With links to the sources, this folder of the build is the package as a wheel installs it.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} lanesmith/*.py)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/lanesmith)
foreach(source IN LISTS sources)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${source} ${CMAKE_CURRENT_BINARY_DIR}/${source} SYMBOLIC)
endforeach()
file(CREATE_LINK ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${CMAKE_CURRENT_BINARY_DIR}/lanesmith/bin SYMBOLIC)
