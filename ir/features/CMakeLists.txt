lanesmith_library(features SOURCES Detect.cpp Route.cpp LINK lanesmith_dialect)
