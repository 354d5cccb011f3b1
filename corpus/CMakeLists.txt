lanesmith_library(corpus
  SOURCES BugReport.cpp ExpectedVerdicts.cpp Export.cpp Files.cpp Junit.cpp
  LINK lanesmith_store)
