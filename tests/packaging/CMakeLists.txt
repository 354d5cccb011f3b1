lanesmith_python_test(packaging_install test_install.py
  "LANESMITH_BUILD=${PROJECT_BINARY_DIR}" "CMAKE_COMMAND=${CMAKE_COMMAND}")
lanesmith_python_test(packaging_setup test_setup.py)
