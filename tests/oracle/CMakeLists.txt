lanesmith_unit_test(launch_judge SOURCES LaunchJudgeTest.cpp LINK lanesmith_launch_judge)

lanesmith_unit_test(oracle
  SOURCES StageBlameTest.cpp OracleTest.cpp ProfileTest.cpp ReachTest.cpp ReproducerTest.cpp
  LINK lanesmith_generator lanesmith_oracle)
add_dependencies(oracle_test simulate_launch stand_in_driver)
