lanesmith_library(launch
  SOURCES Compare.cpp LaunchReader.cpp LaunchWriter.cpp Numbers.cpp Outcome.cpp Verdict.cpp
  LINK lanesmith_support)
