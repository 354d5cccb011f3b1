lanesmith_unit_test(targets SOURCES ExternalTest.cpp LINK lanesmith_targets)
lanesmith_use_mlir_headers(targets_test)

find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
foreach(name protocol triton tvm example)
  add_test(NAME targets_${name}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(targets_${name} PROPERTIES
    ENVIRONMENT "LANESMITH=$<TARGET_FILE:lanesmith>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli"
    SKIP_RETURN_CODE 77)
endforeach()
