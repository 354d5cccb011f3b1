lanesmith_library(launch
  SOURCES Arguments.cpp Compare.cpp Fit.cpp LaunchReader.cpp LaunchWriter.cpp Numbers.cpp Outcome.cpp
          PtxOutline.cpp SavedPtx.cpp TensorMap.cpp Verdict.cpp
  LINK lanesmith_support LLVMDemangle)
