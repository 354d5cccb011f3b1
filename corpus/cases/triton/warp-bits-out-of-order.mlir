// Only warps span the axis, and their bits are not in ascending order.
// expect: triton <3.8 pass
// expect: triton compile-crash
// expect-signature: compile-crash in convert-triton-gpu-to-llvm: Assertion `regLl == ReduceOpHelper::reducedRegLaneLayout(helper.getSrcTy(), axis)' failed
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]], warp = [[2], [1]]>
lane.program version 1 sm_90 warps 4 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<4xf32, #l>
    %1 = lane.reduce addf %0 axis 0 : tensor<4xf32, #l>
    lane.store %1 : tensor<f32>
    return
  }
}
