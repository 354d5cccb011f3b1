// The axis spans warps, and its lane bit lies between two of the other dimension's. The wrong
// lanes store the warp's sums.
// expect: triton <3.8 uninitialized
// expect: triton pass
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 0], [1, 0], [0, 1], [2, 0], [0, 0]], warp = [[0, 2]]>
#l1 = #lane.layout<lane = [[0], [1], [0], [2], [0]], warp = [[0]]>
lane.program version 1 sm_90 warps 2 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<4x4xf32, #l>
    %1 = lane.reduce addf %0 axis 1 : tensor<4x4xf32, #l>
    lane.store %1 : tensor<4xf32, #l1>
    return
  }
}
