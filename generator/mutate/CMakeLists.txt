lanesmith_library(mutate
  SOURCES Admission.cpp Mutant.cpp Mutator.cpp StructureMutations.cpp TypeMutations.cpp
  LINK lanesmith_generator lanesmith_rewrite)
lanesmith_use_mlir_headers(lanesmith_mutate)
