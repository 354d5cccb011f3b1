lanesmith_unit_test(layout
  SOURCES layout/LayoutTest.cpp layout/LinearMapTest.cpp
  LINK lanesmith_layout)

lanesmith_unit_test(ir
  SOURCES dialect/CaseTest.cpp features/FeaturesTest.cpp interpreter/ArithmeticTest.cpp
          interpreter/ArraysTest.cpp interpreter/BoundsTest.cpp interpreter/GridTest.cpp
          interpreter/InterpreterTest.cpp interpreter/ProductTest.cpp interpreter/RaggedTest.cpp
          interpreter/RearrangementTest.cpp interpreter/ReductionTest.cpp rewrite/RewriteTest.cpp
  LINK lanesmith_features lanesmith_interpreter lanesmith_rewrite)
