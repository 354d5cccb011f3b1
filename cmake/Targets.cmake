# Flags that every target of the project shares.
add_library(lanesmith_options INTERFACE)
target_include_directories(lanesmith_options INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(lanesmith_options SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/generated)
target_compile_options(lanesmith_options INTERFACE
  -Wall -Wextra -Wno-missing-field-initializers -ffunction-sections -fdata-sections
  # A fused multiply-add on the host would change the values that we compute for the GPU.
  -ffp-contract=off)
target_link_options(lanesmith_options INTERFACE -Wl,--gc-sections -Wl,--as-needed)
target_link_libraries(lanesmith_options INTERFACE llvm_support)

# lanesmith_library(<name> SOURCES <file>... [LINK <target>...] [LAYER <layer>]) defines
# lanesmith_<name>. It gets the precompiled header of the highest layer that it links, so only the
# first library of a layer names it.
function(lanesmith_library name)
  cmake_parse_arguments(ARG "" "LAYER" "SOURCES;LINK" ${ARGN})
  add_library(lanesmith_${name} STATIC ${ARG_SOURCES})
  target_link_libraries(lanesmith_${name} PUBLIC lanesmith_options ${ARG_LINK})
  lanesmith_highest_layer(layer ${ARG_LINK})
  if(ARG_LAYER)
    set(layer ${ARG_LAYER})
  endif()
  lanesmith_use_precompiled(lanesmith_${name} ${layer})
  set_target_properties(lanesmith_${name} PROPERTIES LANESMITH_LAYER ${layer})
endfunction()

# lanesmith_executable(<name> SOURCES <file>... [LINK <target>...])
function(lanesmith_executable name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE lanesmith_options ${ARG_LINK})
  lanesmith_highest_layer(layer ${ARG_LINK})
  lanesmith_use_precompiled(${name} ${layer})
endfunction()

# lanesmith_unit_test(<name> SOURCES <file>... [LINK <target>...]) defines <name>_test, a GoogleTest
# program that CTest runs.
function(lanesmith_unit_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
  add_executable(${name}_test ${ARG_SOURCES})
  target_link_libraries(${name}_test PRIVATE lanesmith_options ${ARG_LINK} GTest::gmock_main)
  lanesmith_highest_layer(layer ${ARG_LINK})
  if(layer STREQUAL llvm)
    lanesmith_use_precompiled(${name}_test llvm_tests)
  else()
    lanesmith_use_precompiled(${name}_test ir_tests)
  endif()
  target_compile_definitions(${name}_test PRIVATE LANESMITH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  add_test(NAME ${name} COMMAND ${name}_test)
endfunction()

# lanesmith_python_test(<name> <file.py> [<variable>=<value>...]) has CTest run a test of the executable.
function(lanesmith_python_test name file)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  set(environment "LANESMITH=$<TARGET_FILE:lanesmith>" "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli" ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77)
endfunction()
