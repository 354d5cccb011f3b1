lanesmith_unit_test(targets SOURCES ExternalTest.cpp LINK lanesmith_targets)

foreach(name protocol library tracing triton newest_triton tvm tvm_passes mosaic example)
  lanesmith_python_test(targets_${name} test_${name}.py)
endforeach()
