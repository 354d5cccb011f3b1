lanesmith_library(features SOURCES Detect.cpp DetectInContext.cpp Feature.cpp Route.cpp LINK lanesmith_dialect)
