lanesmith_unit_test(cli_frame
  SOURCES DispatchTest.cpp OptionsTest.cpp TextTest.cpp
  LINK lanesmith_cli_frame)
