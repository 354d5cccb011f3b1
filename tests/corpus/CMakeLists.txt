lanesmith_unit_test(corpus
  SOURCES ExpectedVerdictsTest.cpp ExportTest.cpp
  LINK lanesmith_corpus lanesmith_process)
