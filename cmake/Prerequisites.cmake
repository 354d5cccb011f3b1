# Read before `project`, since pip runs CMake with none of the scripts and none of the presets.

# lanesmith_require(<found> <what>) stops unless that variable is true, and says what to install.
function(lanesmith_require found what)
  if(${found})
    return()
  endif()
  file(READ ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../scripts/lib/setup.sh setup)
  string(REGEX MATCH "build_packages=\\(([^)]*)\\)" packages "${setup}")
  string(REGEX REPLACE "[ \r\n]+" " " packages "${CMAKE_MATCH_1}")
  message(FATAL_ERROR "Building lanesmith needs ${what}. On Debian 12, this installs all that it needs:\n"
    "  sudo apt-get install${packages}\n"
    "On another system, put micromamba or conda on the PATH and run scripts/package in a clone, which "
    "writes a wheel.")
endfunction()

if(SKBUILD AND NOT CMAKE_TOOLCHAIN_FILE)
  # The simulator's loops over lanes, and guided campaigns, are written for clang.
  find_program(CMAKE_C_COMPILER NAMES clang-22 clang-21 clang)
  find_program(CMAKE_CXX_COMPILER NAMES clang++-22 clang++-21 clang++)
  lanesmith_require(CMAKE_CXX_COMPILER clang)
endif()
