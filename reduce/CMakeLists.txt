lanesmith_library(reduce
  SOURCES BypassOps.cpp Cause.cpp CommandTest.cpp Controls.cpp CutValues.cpp DeadCode.cpp
          DropMembers.cpp DropStages.cpp FewerThreads.cpp FreezeValues.cpp GrowAxes.cpp
          InlineRegions.cpp Isolate.cpp MoveBases.cpp
          PlainAttributes.cpp PlainBuffers.cpp PlainCombiners.cpp PlainExchanges.cpp
          PlainInputs.cpp PlainLayouts.cpp PlainOccupants.cpp PlainTypes.cpp Reducer.cpp RemoveOps.cpp
          ShrinkExtents.cpp Traits.cpp UnrollLoops.cpp Weight.cpp
  LINK lanesmith_features lanesmith_interpreter lanesmith_process lanesmith_rewrite
       lanesmith_support)
