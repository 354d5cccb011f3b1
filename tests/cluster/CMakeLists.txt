find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
# test_slurm.py needs a real Slurm, which scripts/full/slurm gives it.
foreach(name jobs workflows)
  add_test(NAME cluster_${name}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(cluster_${name} PROPERTIES
    ENVIRONMENT "LANESMITH=$<TARGET_FILE:lanesmith>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endforeach()
