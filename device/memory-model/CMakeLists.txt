lanesmith_library(memory_model
  SOURCES Clock.cpp Cohort.cpp Flag.cpp Operation.cpp Packing.cpp PhaseBarrier.cpp
          RaceChecker.cpp Shadow.cpp View.cpp)
