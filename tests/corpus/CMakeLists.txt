lanesmith_unit_test(corpus SOURCES GroupingTest.cpp StoreTest.cpp LINK lanesmith_corpus)
