lanesmith_unit_test(triage SOURCES BlameTest.cpp SignatureTest.cpp LINK lanesmith_triage)
