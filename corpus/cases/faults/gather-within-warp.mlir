// Fails with --inject gather-within-warp.
// expect: reference pass
// expect: * pass|refused
#l = #lane.layout<register = [[32]], lane = [[1], [2], [4], [8], [16]]>
#l1 = #lane.layout<lane = [[0], [0], [0], [0], [0]]>
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<64xf32, #l>
    %1 = lane.load range(1, 99) seed 1 : tensor<1xi32, #l1>
    %2 = lane.gather %0 at %1 axis 0 : tensor<64xf32, #l> at tensor<1xi32, #l1> to tensor<1xf32, #l1>
    lane.store %2 : tensor<1xf32, #l1>
    return
  }
}
