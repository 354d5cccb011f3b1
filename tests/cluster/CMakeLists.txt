# test_slurm.py needs a real Slurm, which scripts/full/slurm gives it.
foreach(name jobs workflows)
  lanesmith_python_test(cluster_${name} test_${name}.py)
endforeach()
