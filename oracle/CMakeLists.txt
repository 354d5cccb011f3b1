lanesmith_library(oracle
  SOURCES Blame.cpp JudgePool.cpp Judgement.cpp Oracle.cpp Outputs.cpp Profile.cpp Reproducer.cpp
  LINK lanesmith_cuda lanesmith_features lanesmith_interpreter lanesmith_process
       lanesmith_simulator lanesmith_targets)
lanesmith_use_mlir_headers(lanesmith_oracle)
