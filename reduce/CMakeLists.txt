lanesmith_library(reduce
  SOURCES BypassOps.cpp CommandTest.cpp CutValues.cpp DeadCode.cpp
          DropMembers.cpp DropStages.cpp FewerThreads.cpp FreezeValues.cpp GrowAxes.cpp
          InlineRegions.cpp MoveBases.cpp
          PlainAccesses.cpp PlainAttributes.cpp PlainBuffers.cpp PlainCombiners.cpp PlainExtents.cpp
          PlainInputs.cpp PlainLaunch.cpp PlainLayouts.cpp PlainNumbers.cpp PlainRows.cpp
          PlainTypes.cpp Reducer.cpp RemoveOps.cpp
          ShrinkExtents.cpp Removable.cpp UnrollLoops.cpp Weight.cpp
  LINK lanesmith_features lanesmith_interpreter lanesmith_process lanesmith_rewrite
       lanesmith_support)
