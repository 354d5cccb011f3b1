# The campaign's side.
lanesmith_library(guided
  SOURCES Corpus.cpp CorpusStream.cpp Feedback.cpp Guide.cpp Guides.cpp
  LINK lanesmith_campaign lanesmith_mutate)

# The side of lanesmith-guided, which needs the compiler's edge counters.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  lanesmith_library(guide
    SOURCES Breeder.cpp Coverage.cpp Feeder.cpp Marks.cpp Scout.cpp Tracker.cpp
    LINK lanesmith_compiler lanesmith_guided lanesmith_mutate lanesmith_process)
endif()
