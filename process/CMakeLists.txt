lanesmith_library(process SOURCES
  ChildProcess.cpp Coprocess.cpp Cores.cpp Descriptor.cpp PrivateFolder.cpp Service.cpp
  Supervisor.cpp Tool.cpp Worker.cpp WorkerPool.cpp)
