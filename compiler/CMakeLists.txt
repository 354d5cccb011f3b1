add_subdirectory(simt)

lanesmith_library(compiler
  SOURCES
    Compiler.cpp EdgeCounters.cpp Faults.cpp Pipeline.cpp
    backend/Distribute.cpp backend/Nvptx.cpp backend/Scalars.cpp backend/ToLlvm.cpp
    convert/LowerConvert.cpp convert/Shuffles.cpp convert/Swizzle.cpp
    emit/Access.cpp emit/Emitter.cpp emit/Hardware.cpp
    expand/Expand.cpp
    expand/Product.cpp
    memory/Allocate.cpp memory/ControlFlow.cpp memory/Footprint.cpp memory/InsertBarriers.cpp
    memory/LowerAccesses.cpp memory/LowerMemory.cpp memory/PlaceTemporaries.cpp
    profile/Instrument.cpp profile/Records.cpp
    reduce/ByLayout.cpp reduce/ByThreads.cpp reduce/LowerReduce.cpp reduce/Partial.cpp
    reduce/RegisterTree.cpp
  LINK
    lanesmith_rewrite lanesmith_simt llvm_codegen MLIRArithToLLVM MLIRBuiltinToLLVMIRTranslation
    MLIRControlFlowToLLVM MLIRFuncToLLVM MLIRLLVMToLLVMIRTranslation MLIRNVVMToLLVMIRTranslation
    MLIRMathToLLVM MLIRPass MLIRSCFToControlFlow MLIRTransforms)

# Apart from the compiler, so that their edges guide no campaign.
lanesmith_library(validators
  SOURCES validate/Accesses.cpp validate/Conversions.cpp validate/LoweredMemory.cpp
          validate/SharedMemory.cpp validate/Validate.cpp
  LINK lanesmith_compiler)

# The edges that guide a campaign. Counting them costs so little that every executable links this
# one copy, which saves compiling the library twice.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  target_compile_options(lanesmith_compiler PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
endif()

option(LANESMITH_COVERAGE "Count the lines of the reference compiler that run" OFF)
if(LANESMITH_COVERAGE)
  set(profile_flags -fprofile-instr-generate -fprofile-continuous)
  target_compile_options(lanesmith_compiler PRIVATE ${profile_flags} -fcoverage-mapping)
  target_link_options(lanesmith_compiler INTERFACE ${profile_flags})
endif()
