lanesmith_library(process SOURCES
  ChildProcess.cpp Cores.cpp Descriptor.cpp Tool.cpp Worker.cpp WorkerPool.cpp)
