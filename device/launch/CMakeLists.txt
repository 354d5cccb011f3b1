lanesmith_library(launch
  SOURCES Compare.cpp LaunchReader.cpp LaunchWriter.cpp Outcome.cpp Verdict.cpp)
