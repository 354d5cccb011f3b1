lanesmith_library(simulator SOURCES Simulator.cpp LINK lanesmith_launch)
