lanesmith_library(triage
  SOURCES Blame.cpp Diagnosis.cpp Grouping.cpp Isolate.cpp Message.cpp Needs.cpp Shrink.cpp
          Signature.cpp Symptom.cpp Workers.cpp
  LINK lanesmith_oracle lanesmith_reduce lanesmith_store)
