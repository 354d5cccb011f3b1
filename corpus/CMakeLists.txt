# Apart from the rest, so that it builds and links without MLIR.
lanesmith_library(corpus_files
  SOURCES Expectation.cpp Export.cpp Files.cpp Junit.cpp Symptom.cpp
  LINK lanesmith_store)

lanesmith_library(corpus
  SOURCES Grouping.cpp Shrink.cpp
  LINK lanesmith_corpus_files lanesmith_oracle lanesmith_reduce)
