# Named as the real driver is, so that LD_LIBRARY_PATH can put it in that one's place.
add_library(stand_in_driver SHARED Simulated.cpp StandInDriver.cpp)
target_link_libraries(stand_in_driver PRIVATE lanesmith_options)
set_target_properties(stand_in_driver PROPERTIES
  OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/stand-in)
# Programs from nvcc load it too, and they have no sanitizer's runtime.
target_compile_options(stand_in_driver PRIVATE -fno-sanitize=all)
target_link_options(stand_in_driver PRIVATE -fno-sanitize=all -Wl,--exclude-libs=ALL)

lanesmith_executable(simulate_launch SOURCES SimulateLaunch.cpp LINK lanesmith_simulator)
set_target_properties(simulate_launch PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/stand-in)

lanesmith_unit_test(cuda
  SOURCES DriverAbiTest.cpp GpuExecutorTest.cpp HardwareTest.cpp PtxTargetTest.cpp PtxasTest.cpp
  LINK lanesmith_cuda)
add_dependencies(cuda_test stand_in_driver)

lanesmith_python_test(first_contact test_first_contact.py)
lanesmith_python_test(hardware_check test_hardware_check.py)

find_path(LANESMITH_CUDA_INCLUDE_DIR cuda.h
  HINTS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES include)
if(LANESMITH_CUDA_INCLUDE_DIR)
  target_include_directories(cuda_test SYSTEM PRIVATE ${LANESMITH_CUDA_INCLUDE_DIR})
endif()
