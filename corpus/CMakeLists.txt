lanesmith_library(store
  SOURCES Expectation.cpp Export.cpp Files.cpp Junit.cpp Merge.cpp ProblemJson.cpp Records.cpp
          Schema.cpp Sqlite.cpp Store.cpp StoreQueries.cpp Symptom.cpp
  LINK lanesmith_launch lanesmith_support SQLite3::SQLite3)

lanesmith_library(corpus
  SOURCES Grouping.cpp Shrink.cpp
  LINK lanesmith_oracle lanesmith_reduce lanesmith_store)
