lanesmith_unit_test(guided
  SOURCES FeedbackTest.cpp GuidesTest.cpp ShortlistTest.cpp
  LINK lanesmith_guided lanesmith_guide)

lanesmith_python_test(guided_campaigns test_guided.py)
