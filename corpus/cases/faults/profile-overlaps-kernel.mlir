// Fails with --inject profile-overlaps-kernel.
// expect: reference pass
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [0], [0], [0], [0]], warp = [[2]]>
#l1 = #lane.layout<lane = [[1], [2], [0], [0], [0]], warp = [[0]]>
lane.program version 1 sm_90 warps 2 ctas 1 {
  func.func @main() {
    lane.record end "r0"
    %0 = lane.load range(1, 99) seed 1 : tensor<4xf32, #l>
    %1 = lane.convert %0 : tensor<4xf32, #l> to #l1
    lane.store %1 : tensor<4xf32, #l1>
    return
  }
}
