lanesmith_library(rewrite SOURCES Reshape.cpp Retype.cpp Ties.cpp LINK lanesmith_dialect)
