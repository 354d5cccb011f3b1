lanesmith_unit_test(store
  SOURCES HistoryTest.cpp StoreTest.cpp UnionTest.cpp
  LINK lanesmith_process lanesmith_store)
