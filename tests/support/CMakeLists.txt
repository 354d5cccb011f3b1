lanesmith_unit_test(support SOURCES InputTest.cpp OutputTest.cpp LINK lanesmith_support)
