lanesmith_library(launch SOURCES Outcome.cpp Verdict.cpp)
