lanesmith_unit_test(support SOURCES ArchitectureTest.cpp InputTest.cpp OutputTest.cpp LINK lanesmith_support)
