lanesmith_unit_test(triage SOURCES GroupingTest.cpp LINK lanesmith_triage)
