lanesmith_unit_test(simulator
  SOURCES ApproximateTest.cpp AsynchronousTest.cpp
          ExecutionTest.cpp Explorer.cpp FloatTest.cpp Harness.cpp HazardTest.cpp
          IntegerTest.cpp LitmusTest.cpp ModuleTest.cpp RuntimeTest.cpp ScheduleTest.cpp Semantics.cpp
          TensorTest.cpp Twins.cpp WaitingTest.cpp
  LINK lanesmith_simulator)

lanesmith_executable(simulator_benchmark SOURCES Benchmark.cpp LINK lanesmith_simulator)
set_target_properties(simulator_benchmark PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

lanesmith_input_fuzzer(ptx PtxFuzzer.cpp lanesmith_simulator)
