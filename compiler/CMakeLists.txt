lanesmith_library(compiler
  SOURCES
    Compiler.cpp Faults.cpp Pipeline.cpp
    backend/Distribute.cpp backend/Nvptx.cpp backend/ToLlvm.cpp
    convert/LowerConvert.cpp convert/Shuffles.cpp convert/Swizzle.cpp
    emit/Access.cpp emit/Emitter.cpp emit/Hardware.cpp
    memory/Allocate.cpp memory/Footprint.cpp memory/InsertBarriers.cpp memory/LowerAccesses.cpp
    memory/LowerMemory.cpp memory/PlaceTemporaries.cpp
    profile/Instrument.cpp profile/Records.cpp
    reduce/ByLayout.cpp reduce/ByThreads.cpp reduce/LowerReduce.cpp reduce/Partial.cpp
    reduce/RegisterTree.cpp
  LINK
    lanesmith_dialect llvm_codegen MLIRArithToLLVM MLIRBuiltinToLLVMIRTranslation
    MLIRControlFlowToLLVM MLIRFuncToLLVM MLIRLLVMToLLVMIRTranslation MLIRNVVMToLLVMIRTranslation
    MLIRPass MLIRSCFToControlFlow MLIRTransforms)
lanesmith_use_mlir_headers(lanesmith_compiler)

option(LANESMITH_COVERAGE "Count the lines of the reference compiler that run" OFF)
if(LANESMITH_COVERAGE)
  set(profile_flags -fprofile-instr-generate -fprofile-continuous)
  target_compile_options(lanesmith_compiler PRIVATE ${profile_flags} -fcoverage-mapping)
  target_link_options(lanesmith_compiler INTERFACE ${profile_flags})
endif()
