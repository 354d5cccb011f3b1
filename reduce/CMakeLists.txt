lanesmith_library(reduce
  SOURCES DeadCode.cpp DropMembers.cpp InlineRegions.cpp Reducer.cpp RemoveOps.cpp
  LINK lanesmith_interpreter)
lanesmith_use_mlir_headers(lanesmith_reduce)
