lanesmith_library(store
  SOURCES Derivation.cpp History.cpp Marks.cpp Merge.cpp Migration.cpp Numbering.cpp ProblemJson.cpp
          Queries.cpp Ranges.cpp Records.cpp Schema.cpp Sqlite.cpp Store.cpp Tables.cpp Writing.cpp
  LINK lanesmith_launch lanesmith_support SQLite3::SQLite3)
