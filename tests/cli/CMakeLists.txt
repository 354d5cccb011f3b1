lanesmith_unit_test(cli_frame
  SOURCES DispatchTest.cpp OptionsTest.cpp TextTest.cpp
  LINK lanesmith_cli_frame)

lanesmith_unit_test(cli_judge SOURCES LaunchJudgeTest.cpp LINK lanesmith_cli_run)
