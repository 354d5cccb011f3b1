// Fails with --inject tuple-scratch-misaligned.
// expect: reference pass
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]], warp = [[1]]>
#l1 = #lane.layout<lane = [[1], [0], [0], [0], [0]], warp = [[0]]>
lane.program version 1 sm_90 warps 2 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<2xi8, #l>
    %1 = lane.load range(1, 99) seed 1 : tensor<2xf32, #l>
    %2:2 = lane.convert %0, %1 : tensor<2xi8, #l>, tensor<2xf32, #l> to #l1
    lane.store %2#0 : tensor<2xi8, #l1>
    return
  }
}
