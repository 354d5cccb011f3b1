// Fails with --inject swizzles-differ.
// expect: reference pass
// expect: * pass|refused
#l = #lane.layout<lane = [[2], [4], [8], [16], [32]], warp = [[1]]>
#l1 = #lane.layout<lane = [[1], [2], [4], [8], [16]], warp = [[32]]>
lane.program version 1 sm_90 warps 2 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<64xf32, #l>
    %1 = lane.convert %0 : tensor<64xf32, #l> to #l1
    lane.store %1 : tensor<64xf32, #l1>
    return
  }
}
