lanesmith_python_test(docs test_docs.py)
