lanesmith_unit_test(cli_frame
  SOURCES DispatchTest.cpp OptionsTest.cpp TextTest.cpp
  LINK lanesmith_cli_frame)

lanesmith_unit_test(cli_judge SOURCES LaunchJudgeTest.cpp LINK lanesmith_cli_run)

lanesmith_unit_test(cli_main SOURCES MainTest.cpp RunCommandTest.cpp LINK lanesmith_process)
add_dependencies(cli_main_test lanesmith stand_in_driver)

find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
foreach(name campaigns cases database history merge replay report resume)
  add_test(NAME cli_${name}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(cli_${name} PROPERTIES ENVIRONMENT "LANESMITH=$<TARGET_FILE:lanesmith>")
endforeach()
