# Apart from the rest, so that `run` and its tests link without MLIR.
lanesmith_library(launch_judge SOURCES LaunchJudge.cpp LINK lanesmith_cuda lanesmith_simulator)

lanesmith_library(oracle
  SOURCES JudgePool.cpp Judgement.cpp Oracle.cpp Outputs.cpp Profile.cpp Reach.cpp
          Reproducer.cpp StageBlame.cpp
  LINK lanesmith_features lanesmith_interpreter lanesmith_launch_judge lanesmith_process
       lanesmith_targets)
# Its users are cold code, but it is not.
set_target_properties(lanesmith_oracle PROPERTIES LANESMITH_LAYER oracle)
