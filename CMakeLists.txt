cmake_minimum_required(VERSION 3.25)
project(lanesmith VERSION 0.1.0 LANGUAGES C CXX)

option(LANESMITH_TESTS "Build the tests" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)
include(cmake/Mlir.cmake)

add_subdirectory(ir)
add_subdirectory(process)
add_subdirectory(device)
add_subdirectory(cli)

if(LANESMITH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
