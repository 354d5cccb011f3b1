# cmake -DSOURCE=<checkout> -DOUTPUT=<header> -P WriteCommit.cmake
# Runs at every build, but touches the header only when the commit has changed.

set(commit "")
# A source archive unpacked inside some other repository must not take that one's commit.
if(EXISTS "${SOURCE}/.git")
  execute_process(COMMAND git describe --always --dirty --abbrev=12 --exclude=*
    WORKING_DIRECTORY "${SOURCE}" OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(commit STREQUAL "")
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT "#define LANESMITH_COMMIT \"${commit}\"\n")
