lanesmith_library(cli_frame
  SOURCES Command.cpp Dispatch.cpp Options.cpp SharedOptions.cpp Text.cpp
  LINK lanesmith_cuda Boost::program_options)
