lanesmith_library(generator
  SOURCES Addresses.cpp ArraySteps.cpp BufferSteps.cpp ControlSteps.cpp Draft.cpp
          ElementwiseSteps.cpp Filter.cpp Generator.cpp IndexFunctions.cpp Layouts.cpp
          LoopSteps.cpp MathsSteps.cpp Policy.cpp ProductSteps.cpp Recipes.cpp ReductionSteps.cpp
          ScalarSteps.cpp ShapeSteps.cpp Steps.cpp TensorSteps.cpp ValueFeatures.cpp
  LINK lanesmith_features lanesmith_interpreter)

add_subdirectory(mutate)
