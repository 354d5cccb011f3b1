lanesmith_library(cuda
  SOURCES Driver.cpp GpuContext.cpp GpuDevice.cpp GpuExecutor.cpp PtxTarget.cpp Ptxas.cpp
          StandAlone.cpp
  LINK lanesmith_launch lanesmith_process ${CMAKE_DL_LIBS})
