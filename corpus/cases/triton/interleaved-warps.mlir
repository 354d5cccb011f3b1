// The axis has warp bits 0 and 2, so two warps store their sums to one place.
// expect: triton <3.8 race
// expect-signature: race of one store
// expect: triton pass
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 0], [0, 0], [0, 0], [0, 0], [0, 0]], warp = [[1, 0], [0, 1], [2, 0]]>
#l1 = #lane.layout<lane = [[0], [0], [0], [0], [0]], warp = [[0], [1], [0]]>
lane.program version 1 sm_90 warps 8 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<4x2xf32, #l>
    %1 = lane.reduce addf %0 axis 0 : tensor<4x2xf32, #l>
    lane.store %1 : tensor<2xf32, #l1>
    return
  }
}
