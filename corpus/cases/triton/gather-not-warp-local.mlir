// In a cluster, the layout that is chosen to keep a gather within warps does not.
// expect: triton <3.8 refused
// expect: triton compile-crash
// expect-signature: compile-crash in tritongpu-optimize-thread-locality: Assertion `GatherLoweringHelper(op).isWarpLocal()' failed
// expect: * pass|refused
#l = #lane.layout<lane = [[1, 0], [0, 0], [0, 0], [0, 0], [0, 0]], block = [[0, 0]]>
#l1 = #lane.layout<lane = [[0, 0], [0, 0], [0, 0], [0, 0], [0, 0]], block = [[0, 0]]>
lane.program version 2 sm_90 warps 1 ctas 2 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<2x1xf32, #l>
    %1 = lane.load range(1, 99) seed 1 : tensor<1x1xi32, #l1>
    %2 = lane.gather %0 at %1 axis 0 : tensor<2x1xf32, #l> at tensor<1x1xi32, #l1> to tensor<1x1xf32, #l1>
    lane.store %2 : tensor<1x1xf32, #l1>
    return
  }
}
