lanesmith_unit_test(memory_model SOURCES ClockTest.cpp ModelTest.cpp OperationTest.cpp
  LINK lanesmith_memory_model)
