lanesmith_library(rewrite SOURCES Reshape.cpp Retype.cpp Ties.cpp LINK lanesmith_dialect)
lanesmith_use_mlir_headers(lanesmith_rewrite)
