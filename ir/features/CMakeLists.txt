lanesmith_library(features SOURCES Declined.cpp Detect.cpp Route.cpp LINK lanesmith_interpreter)
