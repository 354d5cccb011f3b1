lanesmith_library(interpreter
  SOURCES Arithmetic.cpp Arrays.cpp Element.cpp Inputs.cpp Interpreter.cpp Mapper.cpp Maths.cpp
          Memory.cpp Padding.cpp Product.cpp Rearrangement.cpp Reduction.cpp Tensor.cpp
  LINK lanesmith_dialect)
