lanesmith_library(cli_frame
  SOURCES Command.cpp Dispatch.cpp Options.cpp Quantities.cpp SharedOptions.cpp Text.cpp Verdicts.cpp
  LINK lanesmith_cuda lanesmith_support Boost::program_options)

# Apart from the other commands, since it needs no MLIR.
lanesmith_library(cli_run
  SOURCES RunCommand.cpp
  LINK lanesmith_cli_frame lanesmith_launch_judge)

set(commit_header ${PROJECT_BINARY_DIR}/generated/cli/Commit.h)
add_custom_target(commit_header
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${commit_header}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/WriteCommit.cmake
  BYPRODUCTS ${commit_header}
  COMMENT "Looking up the commit"
  VERBATIM)

lanesmith_library(version SOURCES Version.cpp)
set_source_files_properties(Version.cpp PROPERTIES
  COMPILE_DEFINITIONS LANESMITH_VERSION="${PROJECT_VERSION}")
add_dependencies(lanesmith_version commit_header)

lanesmith_library(cli_commands
  SOURCES AdapterChecks.cpp CampaignMonitor.cpp CampaignSummary.cpp CheckCommands.cpp CompileCommand.cpp
          DoctorCommand.cpp FindingCommands.cpp Findings.cpp FuzzCommand.cpp GenCommand.cpp
          Interrupt.cpp Judged.cpp MergeCommand.cpp ProfileCommand.cpp ProgramOptions.cpp ReduceCommand.cpp
          ReplayCommand.cpp ReportCommand.cpp SelftestCommand.cpp SourceOptions.cpp
          MinimiseCommand.cpp
  LINK lanesmith_campaign lanesmith_cli_run lanesmith_guided lanesmith_report lanesmith_version)

lanesmith_executable(lanesmith SOURCES main.cpp LINK lanesmith_cli_commands)

if(TARGET lanesmith_guide)
  lanesmith_executable(lanesmith-guided
    SOURCES GuidedMain.cpp LINK lanesmith_cli_commands lanesmith_guide)
  target_link_options(lanesmith-guided PRIVATE -fsanitize=fuzzer)
  # A campaign refuses a guide from another commit.
  add_dependencies(lanesmith lanesmith-guided)
endif()

lanesmith_executable(lanesmith-opt SOURCES OptMain.cpp LINK lanesmith_compiler MLIROptLib)
