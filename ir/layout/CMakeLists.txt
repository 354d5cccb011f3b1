lanesmith_library(layout SOURCES Families.cpp Layout.cpp LinearMap.cpp)
