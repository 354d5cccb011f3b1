find_package(GTest REQUIRED CONFIG)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

lanesmith_precompile(llvm_tests COLD HEADERS <gmock/gmock.h> LINK GTest::gmock)
lanesmith_precompile(ir_tests COLD HEADERS <gmock/gmock.h> ${PROJECT_SOURCE_DIR}/ir/dialect/Lane.h
  LINK GTest::gmock DEPENDS lanesmith_dialect_headers)

add_subdirectory(store)
add_subdirectory(support)
add_subdirectory(process)
add_subdirectory(device/launch)
add_subdirectory(device/memory-model)
add_subdirectory(device/simulator)
add_subdirectory(device/cuda)
add_subdirectory(cli)
add_subdirectory(layering)
add_subdirectory(ir)
add_subdirectory(generator)
add_subdirectory(compiler)
add_subdirectory(targets)
add_subdirectory(oracle)
add_subdirectory(reduce)
add_subdirectory(triage)
add_subdirectory(corpus)
add_subdirectory(campaign)
add_subdirectory(cluster)
add_subdirectory(python)
add_subdirectory(packaging)
add_subdirectory(docs)

find_program(LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
add_test(NAME lit
  COMMAND ${LIT} --verbose --show-unsupported --param build=${PROJECT_BINARY_DIR}
          --param llvm_tools=${LLVM_TOOLS_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
