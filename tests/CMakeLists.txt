find_package(GTest REQUIRED CONFIG)

add_subdirectory(process)
add_subdirectory(device/launch)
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
add_subdirectory(corpus)
add_subdirectory(campaign)
add_subdirectory(cluster)

find_program(LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
add_test(NAME lit
  COMMAND ${LIT} --verbose --show-unsupported --param build=${PROJECT_BINARY_DIR}
          --param llvm_tools=${LLVM_TOOLS_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
