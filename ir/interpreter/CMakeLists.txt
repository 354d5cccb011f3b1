lanesmith_library(interpreter
  SOURCES Arithmetic.cpp Element.cpp Inputs.cpp Interpreter.cpp Memory.cpp Reduction.cpp Tensor.cpp
  LINK lanesmith_dialect)
lanesmith_use_mlir_headers(lanesmith_interpreter)
