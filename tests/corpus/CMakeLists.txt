lanesmith_unit_test(corpus SOURCES GroupingTest.cpp LINK lanesmith_corpus)

lanesmith_unit_test(corpus_files
  SOURCES ExpectationTest.cpp ExportTest.cpp
  LINK lanesmith_corpus_files lanesmith_process)
