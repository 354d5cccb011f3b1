lanesmith_library(support
  SOURCES Architecture.cpp Escape.cpp FileKind.cpp Folder.cpp InputError.cpp Json.cpp
          Output.cpp Release.cpp ReportForm.cpp Text.cpp)
