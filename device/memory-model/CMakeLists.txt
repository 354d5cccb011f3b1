lanesmith_library(memory_model
  SOURCES Clock.cpp Cohort.cpp Flag.cpp Packing.cpp RaceChecker.cpp Shadow.cpp View.cpp)
