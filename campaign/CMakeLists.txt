lanesmith_library(campaign
  SOURCES Campaign.cpp ProgramStream.cpp Selftest.cpp Tally.cpp
  LINK lanesmith_corpus lanesmith_generator)
lanesmith_use_mlir_headers(lanesmith_campaign)
