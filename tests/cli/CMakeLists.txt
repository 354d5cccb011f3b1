lanesmith_unit_test(cli_frame
  SOURCES DispatchTest.cpp OptionsTest.cpp TextTest.cpp
  LINK lanesmith_cli_frame)

lanesmith_unit_test(cli_main SOURCES MainTest.cpp RunCommandTest.cpp LINK lanesmith_process)
add_dependencies(cli_main_test lanesmith stand_in_driver)

foreach(name campaigns cases database history judged merge outputs release_files replay
             report resume triage)
  lanesmith_python_test(cli_${name} test_${name}.py)
endforeach()
