lanesmith_unit_test(compiler
  SOURCES AccessReplay.cpp BarrierDeletionTest.cpp ConversionTest.cpp ValidateTest.cpp
  LINK lanesmith_generator lanesmith_oracle)
