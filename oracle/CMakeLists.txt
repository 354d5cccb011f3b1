lanesmith_library(oracle
  SOURCES Blame.cpp JudgePool.cpp Judgement.cpp Oracle.cpp Outputs.cpp Profile.cpp Reproducer.cpp
  LINK lanesmith_cuda lanesmith_features lanesmith_interpreter lanesmith_process
       lanesmith_simulator lanesmith_targets)
# Its users are cold code, but it is not.
set_target_properties(lanesmith_oracle PROPERTIES LANESMITH_LAYER oracle)
