lanesmith_library(campaign
  SOURCES Campaign.cpp History.cpp Ledger.cpp LostFeatures.cpp ProgramStream.cpp Resume.cpp
          Selftest.cpp Shards.cpp Steering.cpp Tally.cpp Triage.cpp
  LINK lanesmith_corpus lanesmith_generator)

add_subdirectory(report)
add_subdirectory(guided)
