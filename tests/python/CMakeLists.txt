lanesmith_python_test(python test_driver.py)
