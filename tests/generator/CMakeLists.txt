lanesmith_unit_test(generator SOURCES GeneratorTest.cpp LINK lanesmith_generator)

lanesmith_unit_test(mutator SOURCES MutatorTest.cpp LINK lanesmith_mutate)
