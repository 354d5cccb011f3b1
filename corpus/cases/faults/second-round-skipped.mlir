// Fails with --inject second-round-skipped.
// expect: reference pass
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]], warp = [[1], [2], [4], [8], [16]], block = [[32]]>
lane.program version 1 sm_90 warps 32 ctas 2 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<64xf32, #l>
    %1 = lane.reduce addf %0 axis 0 : tensor<64xf32, #l>
    lane.store %1 : tensor<f32>
    return
  }
}
