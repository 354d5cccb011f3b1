lanesmith_library(features SOURCES Detect.cpp DetectInContext.cpp Feature.cpp Route.cpp LINK lanesmith_dialect)
lanesmith_use_mlir_headers(lanesmith_features)
