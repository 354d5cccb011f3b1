lanesmith_unit_test(process
  SOURCES CoresTest.cpp MessageTest.cpp ServiceTest.cpp ToolTest.cpp WorkerPoolTest.cpp
          WorkerTest.cpp
  LINK lanesmith_process)
