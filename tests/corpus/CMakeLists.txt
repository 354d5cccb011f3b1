lanesmith_unit_test(corpus SOURCES GroupingTest.cpp StoreTest.cpp LINK lanesmith_corpus)

lanesmith_unit_test(expectation SOURCES ExpectationTest.cpp LINK lanesmith_store)
