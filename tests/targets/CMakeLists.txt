lanesmith_unit_test(targets SOURCES ExternalTest.cpp LINK lanesmith_targets)

lanesmith_executable(list_programs SOURCES ListPrograms.cpp
  LINK lanesmith_generator lanesmith_targets)
set_target_properties(list_programs PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/targets)

foreach(name protocol library tracing reach triton newest_triton tvm tvm_passes mosaic tilelang_source
             example)
  lanesmith_python_test(targets_${name} test_${name}.py)
endforeach()
