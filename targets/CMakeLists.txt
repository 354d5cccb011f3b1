# The binary carries its adapters, so that a copy of it alone works on another machine.
set(folder ${CMAKE_CURRENT_SOURCE_DIR}/adapters)
set(embedded ${PROJECT_BINARY_DIR}/generated/targets/Adapters.inc)
file(GLOB_RECURSE adapters RELATIVE ${folder} CONFIGURE_DEPENDS ${folder}/*.py ${folder}/*.sh)
list(TRANSFORM adapters PREPEND ${folder}/ OUTPUT_VARIABLE paths)
add_custom_command(OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} "-DFILES=${adapters}" -DOUTPUT=${embedded}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/EmbedFiles.cmake
  DEPENDS ${paths} EmbedFiles.cmake
  VERBATIM)
lanesmith_library(adapters SOURCES Adapters.cpp ${embedded} LINK lanesmith_support)

lanesmith_library(targets
  SOURCES Answers.cpp Choose.cpp External.cpp ProgramJson.cpp Reference.cpp
  LINK lanesmith_adapters lanesmith_features lanesmith_interpreter
       lanesmith_launch lanesmith_process lanesmith_validators)
