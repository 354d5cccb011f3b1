lanesmith_unit_test(guided SOURCES GuidesTest.cpp ShortlistTest.cpp LINK lanesmith_guided lanesmith_guide)
lanesmith_use_mlir_headers(guided_test)

find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
add_test(NAME guided_campaigns COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_guided.py)
set_tests_properties(guided_campaigns PROPERTIES
  ENVIRONMENT "LANESMITH=$<TARGET_FILE:lanesmith>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
