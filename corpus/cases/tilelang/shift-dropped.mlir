// On sm_100, NVRTC 13.0 drops the shift of every second division by 2.
// expect: tilelang wrong-result
// expect: * pass|refused
#l = #lane.layout<register = [[2, 0], [4, 0], [8, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [1, 0]]>
lane.program version 2 sm_100 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(-99, -1) seed 1 : tensor<16x16xi32, #l>
    %cst = arith.constant dense<2> : tensor<16x16xi32, #l>
    %1 = arith.divsi %0, %cst : tensor<16x16xi32, #l>
    lane.store %1 : tensor<16x16xi32, #l>
    return
  }
}
