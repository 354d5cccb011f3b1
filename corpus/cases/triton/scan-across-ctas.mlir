// Each CTA of a cluster scans only its own part of the axis.
// expect: triton <3.8 refused
// expect: triton <3.9 wrong-result
// expect: triton refused
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 1], [0, 2], [1, 0], [2, 0], [4, 0]], block = [[8, 0]]>
lane.program version 2 sm_90 warps 1 ctas 2 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<16x4xf32, #l>
    %1 = lane.scan addf %0 axis 0 : tensor<16x4xf32, #l>
    lane.store %1 : tensor<16x4xf32, #l>
    return
  }
}
