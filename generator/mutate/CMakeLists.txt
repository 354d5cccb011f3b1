lanesmith_library(mutate
  SOURCES Admission.cpp Growth.cpp Mutant.cpp Mutator.cpp StructureMutations.cpp
          TypeMutations.cpp
  LINK lanesmith_generator lanesmith_rewrite)
