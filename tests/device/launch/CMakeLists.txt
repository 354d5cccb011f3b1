lanesmith_unit_test(launch
  SOURCES CompareTest.cpp FitTest.cpp LaunchFileTest.cpp SavedPtxTest.cpp
  LINK lanesmith_launch)

option(LANESMITH_INPUT_FUZZERS "Build the libFuzzer targets for PTX and launch files" OFF)

# lanesmith_input_fuzzer(<name> <source> <library>) instruments the library and defines
# <name>_fuzzer; see scripts/full/fuzz-inputs.
function(lanesmith_input_fuzzer name source library)
  # Compiled in every build, so that it is linted and cannot rot.
  add_library(${name}_fuzzer_entry OBJECT ${source})
  target_link_libraries(${name}_fuzzer_entry PUBLIC ${library})
  if(LANESMITH_INPUT_FUZZERS)
    target_compile_options(${library} PRIVATE -fsanitize=fuzzer-no-link)
    add_executable(${name}_fuzzer)
    target_link_libraries(${name}_fuzzer PRIVATE ${name}_fuzzer_entry -fsanitize=fuzzer)
  endif()
endfunction()

lanesmith_input_fuzzer(launch LaunchFuzzer.cpp lanesmith_launch)
