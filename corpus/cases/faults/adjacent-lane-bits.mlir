// Fails with --inject adjacent-lane-bits.
// expect: reference pass
// expect: triton <3.8 wrong-result
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [1], [0], [2], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<4xf32, #l>
    %1 = lane.reduce addf %0 axis 0 : tensor<4xf32, #l>
    lane.store %1 : tensor<f32>
    return
  }
}
