lanesmith_library(rewrite SOURCES PadTiles.cpp Reshape.cpp Retype.cpp Ties.cpp LINK lanesmith_dialect)
