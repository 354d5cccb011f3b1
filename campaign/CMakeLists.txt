lanesmith_library(campaign
  SOURCES Campaign.cpp Checkpoint.cpp Comparison.cpp Ledger.cpp LostFeatures.cpp ProgramSource.cpp
          ProgramStream.cpp
          Reasons.cpp Resume.cpp Review.cpp Selftest.cpp Shards.cpp Steering.cpp Tally.cpp Triage.cpp
          WaitingList.cpp
  LINK lanesmith_corpus lanesmith_generator lanesmith_triage)

add_subdirectory(report)
add_subdirectory(guided)
