// A scan in a cluster, of a tensor with few elements.
// expect: triton <3.8 refused
// expect: triton <3.9 compile-crash
// expect-signature: compile-crash in convert-triton-gpu-to-llvm: Assertion `numScanBlocks * numParallelBlocks * parallelElementsPerThread * scanElementsPerThreads == srcValues.size()' failed
// expect: triton refused
// expect: * pass|refused
#l = #lane.layout<register = [[1], [2], [4], [8], [16], [32], [64]], lane = [[0], [0], [0], [0], [0]], block = [[0]]>
lane.program version 2 sm_90 warps 1 ctas 2 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<128xf32, #l>
    %1 = lane.scan addf %0 axis 0 : tensor<128xf32, #l>
    lane.store %1 : tensor<128xf32, #l>
    return
  }
}
